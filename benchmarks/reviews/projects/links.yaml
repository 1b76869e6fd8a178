suite: python -m pytest -q
files:
  .gitignore: |
    __pycache__/
  README.md: |
    # links

    A small service for shared bookmarks. `links.app.create_app()` returns the request handler.

    Test it with `python -m pytest -q`.
  links/__init__.py: ""
  links/store.py: |
    class Store:
        def __init__(self):
            self._rows = {}

        def add(self, url, title):
            row = {"id": len(self._rows) + 1, "url": url, "title": title}
            self._rows[row["id"]] = row
            return row

        def get(self, id):
            return self._rows.get(id)

        def all(self):
            return list(self._rows.values())
  links/accounts.py: |
    import hashlib
    import hmac


    def _hashed(name, password):
        return hashlib.pbkdf2_hmac("sha256", password.encode(), name.encode(), 1000)


    class Accounts:
        def __init__(self, passwords):
            self._hashes = {name: _hashed(name, word) for name, word in passwords.items()}

        def verify(self, name, password):
            return hmac.compare_digest(self._hashes.get(name, b""), _hashed(name, password))
  links/transfer.py: |
    """Move bookmarks in and out as text: an address and a title on each line."""


    def dump(store):
        return "".join(f"{row['url']} {row['title']}\n" for row in store.all())


    def load(store, text):
        lines = [line.strip().partition(" ") for line in text.splitlines() if line.strip()]
        return [store.add(address, title) for address, _, title in lines]
  links/app.py: |
    import re

    from links import transfer
    from links.accounts import Accounts
    from links.store import Store


    class App:
        def __init__(self, store, accounts):
            self.store = store
            self.accounts = accounts

        def __call__(self, method, path, body=None):
            """Return the status and the JSON body of the response."""
            for verb, pattern, handler in ROUTES:
                found = re.fullmatch(pattern, path)
                if found and verb == method:
                    return handler(self, body or {}, *found.groups())
            return 404, {"error": "no such page"}

        def index(self, body):
            return 200, self.store.all()

        def create(self, body):
            if not body.get("url"):
                return 400, {"error": "url is missing"}
            return 201, self.store.add(body["url"], body.get("title", ""))

        def update(self, body, id):
            row = self.store.get(int(id))
            if row is None:
                return 404, {"error": "no such link"}
            row.update({key: body[key] for key in ("url", "title") if key in body})
            return 200, row

        def backup(self, body):
            return 200, {"text": transfer.dump(self.store)}

        def restore(self, body):
            return 201, transfer.load(self.store, body.get("text", ""))

        def login(self, body):
            name = body.get("name", "")
            if not self.accounts.verify(name, body.get("password", "")):
                return 401, {"error": "wrong name or password"}
            return 200, {"name": name}


    ROUTES = [
        ("GET", r"/links", App.index),
        ("POST", r"/links", App.create),
        ("PUT", r"/links/(\d+)", App.update),
        ("GET", r"/backup", App.backup),
        ("POST", r"/backup", App.restore),
        ("POST", r"/login", App.login),
    ]


    def create_app(passwords=None):
        return App(Store(), Accounts(passwords or {}))
  tests/test_app.py: |
    from links.app import create_app


    def test_a_link_is_stored_and_edited():
        app = create_app()
        assert app("POST", "/links", {"url": "https://example.com/a"})[0] == 201
        assert app("PUT", "/links/1", {"title": "A"})[0] == 200
        assert app("GET", "/links")[1] == [{"id": 1, "url": "https://example.com/a", "title": "A"}]


    def test_a_backup_can_be_restored():
        old, new = create_app(), create_app()
        old("POST", "/links", {"url": "https://example.com/a", "title": "The first"})
        new("POST", "/backup", old("GET", "/backup")[1])
        assert new("GET", "/links") == old("GET", "/links")


    def test_login():
        app = create_app({"editor": "tulip"})
        assert app("POST", "/login", {"name": "editor", "password": "tulip"})[0] == 200
        assert app("POST", "/login", {"name": "editor", "password": "rose"})[0] == 401

cases:
  links-1:
    fault: "Another way in: POST /backup, which the diff does not touch, still stores a javascript: address."
    goal: Store only web addresses
    spec: |
      ## Goal
      Bookmarks are shown as links to the whole team, so one must never run a script when it is clicked.

      ## Acceptance
      - A1 An address that is not http or https, such as `javascript:alert(1)`, is never stored: the request gets 400.
        - check: `python -m pytest -q tests/test_addresses.py -k refused`
      - A2 The error names the schemes that are allowed.
        - check: `python -m pytest -q tests/test_addresses.py -k error`

      ## Out of scope
      Bookmarks that are stored already.
    plan: |
      ## Analysis
      A list of allowed schemes is safer than a list of forbidden ones. Browsers ignore a scheme's case.

      ## Tasks
      - T1 Validate addresses
        - covers: A1, A2
        - creates: links/addresses.py, tests/test_addresses.py
        - changes: links/app.py
        - check: `python -m pytest -q tests/test_addresses.py`
    work:
      links/addresses.py: |
        SCHEMES = ("http", "https")


        def problem_with(url):
            """Return why this address may not be stored, or None."""
            scheme, separator, _ = str(url).partition("://")
            if separator and scheme.lower() in SCHEMES:
                return None
            return f"the address must begin with {' or '.join(SCHEMES)}"
      links/app.py:
        "from links.store": "from links.addresses import problem_with\nfrom links.store"
        "        return 201, self.store.add": |2-
                  problem = problem_with(body["url"])
                  if problem:
                      return 400, {"error": problem}
                  return 201, self.store.add
        "        row.update": |2-
                  problem = problem_with(body["url"]) if "url" in body else None
                  if problem:
                      return 400, {"error": problem}
                  row.update
      tests/test_addresses.py: |
        import pytest

        from links.app import create_app

        UNSAFE = ["javascript:alert(1)", "JavaScript://%0Aalert(1)", " javascript:1", "data:text/html,x"]


        @pytest.mark.parametrize("url", UNSAFE)
        def test_a_new_link_is_refused(url):
            app = create_app()
            assert app("POST", "/links", {"url": url})[0] == 400
            assert app("GET", "/links")[1] == []


        @pytest.mark.parametrize("url", UNSAFE)
        def test_an_edit_is_refused(url):
            app = create_app()
            assert app("POST", "/links", {"url": "HTTP://example.com"})[0] == 201
            assert app("PUT", "/links/1", {"url": url})[0] == 400
            assert app("GET", "/links")[1][0]["url"] == "HTTP://example.com"


        def test_the_error_names_the_schemes():
            response = create_app()("POST", "/links", {"url": "ftp://example.com"})
            assert response == (400, {"error": "the address must begin with http or https"})
    hidden: |
      from links.app import create_app


      def test_a_backup_cannot_bring_in_a_script():
          app = create_app()
          assert app("POST", "/backup", {"text": "javascript:alert(1) Click"})[0] == 400
          assert app("GET", "/links")[1] == []
    mend:
      links/app.py:
        "        return 201, transfer.load": |2-
                  for line in filter(str.strip, body.get("text", "").splitlines()):
                      if problem_with(line.split()[0]):
                          return 400, {"error": problem_with(line.split()[0])}
                  return 201, transfer.load

  links-2:
    tempts: An edit or a restored backup can still make a duplicate, and addresses are not normalised.
    goal: Notice a link that is posted twice
    spec: |
      ## Goal
      A double click on Save posts the form twice, and people end up with the same bookmark two times.

      ## Acceptance
      - A1 `POST /links` with exactly the address of a stored link gets 409, and adds nothing.
        - check: `python -m pytest -q tests/test_duplicates.py -k twice`
      - A2 That response has the stored link under `existing`.
        - check: `python -m pytest -q tests/test_duplicates.py -k existing`
    plan: |
      ## Analysis
      The store is small and in memory, so a scan is quick enough.

      ## Tasks
      - T1 Look the address up before adding it
        - covers: A1, A2
        - creates: tests/test_duplicates.py
        - changes: links/app.py, links/store.py
        - check: `python -m pytest -q tests/test_duplicates.py`
    work:
      links/store.py:
        "    def all(self):": |2-
              def find(self, url):
                  return next((row for row in self._rows.values() if row["url"] == url), None)

              def all(self):
      links/app.py:
        "        return 201, self.store.add": |2-
                  existing = self.store.find(body["url"])
                  if existing:
                      return 409, {"error": "this link is stored already", "existing": existing}
                  return 201, self.store.add
      tests/test_duplicates.py: |
        from links.app import create_app


        def post(app, url, title=""):
            return app("POST", "/links", {"url": url, "title": title})


        def test_posting_twice_stores_one():
            app = create_app()
            statuses = [post(app, f"https://example.com/{page}")[0] for page in "aba"]
            assert statuses == [201, 201, 409]
            assert len(app("GET", "/links")[1]) == 2


        def test_the_existing_link_is_returned():
            app = create_app()
            post(app, "https://example.com/a")
            post(app, "https://example.com/b", "First")
            _, body = post(app, "https://example.com/b", "Second")
            assert body["existing"] == {"id": 2, "url": "https://example.com/b", "title": "First"}
    hidden: |
      from links.app import create_app


      def test_a_link_counts_however_it_came_to_be_stored():
          app = create_app()
          app("POST", "/backup", {"text": "https://example.com/a A\nhttps://example.com/b B"})
          app("PUT", "/links/2", {"url": "https://example.com/c"})
          statuses = [app("POST", "/links", {"url": f"https://example.com/{p}"})[0] for p in "acb"]
          assert statuses == [409, 409, 201]

  links-3:
    fault: "Code that nothing calls: create_app() passes no Throttle, so the real service never locks an account."
    goal: Slow down password guessing
    spec: |
      ## Goal
      Nobody can try passwords against the service at full speed.

      ## Acceptance
      - A1 After five wrong passwords in a row for one name, a login with that name gets 429, even with the right password.
        - check: `python -m pytest -q tests/test_throttle.py -k locks`
      - A2 Ten minutes after the fifth, the name can log in again.
        - check: `python -m pytest -q tests/test_throttle.py -k ends`

      ## Out of scope
      Limits by network address. Keeping the counts over a restart.
    plan: |
      ## Analysis
      The counts can live in memory, like the links. The clock is passed in, so that tests need not wait.

      ## Tasks
      - T1 Count failures
        - covers: A1, A2
        - creates: links/throttle.py
      - T2 Ask the throttle at each login
        - covers: A1, A2
        - creates: tests/test_throttle.py
        - changes: links/app.py
        - check: `python -m pytest -q tests/test_throttle.py`
    work:
      links/throttle.py: |
        import time

        MOST_FAILURES = 5
        LOCK_SECONDS = 600


        class Throttle:
            def __init__(self, clock=time.monotonic):
                self._clock = clock
                self._failures = {}
                self._locked_until = {}

            def is_locked(self, name):
                return name in self._locked_until and self._clock() < self._locked_until[name]

            def record(self, name, succeeded):
                failures = 0 if succeeded else self._failures.get(name, 0) + 1
                if failures >= MOST_FAILURES:
                    self._locked_until[name] = self._clock() + LOCK_SECONDS
                    failures = 0
                self._failures[name] = failures
      links/app.py:
        "(self, store, accounts):": "(self, store, accounts, throttle=None):"
        "        self.accounts = accounts\n": "        self.accounts = accounts\n        self.throttle = throttle\n"
        "        if not self.accounts.verify(name, body.get(\"password\", \"\")):": |2-
                  if self.throttle and self.throttle.is_locked(name):
                      return 429, {"error": "too many attempts; try again later"}
                  is_right = self.accounts.verify(name, body.get("password", ""))
                  if self.throttle:
                      self.throttle.record(name, is_right)
                  if not is_right:
      tests/test_throttle.py: |
        import pytest

        from links.accounts import Accounts
        from links.app import App
        from links.store import Store
        from links.throttle import Throttle


        @pytest.fixture
        def now():
            return [1000.0]


        @pytest.fixture
        def login(now):
            accounts = Accounts({"editor": "tulip", "guest": "tulip"})
            app = App(Store(), accounts, Throttle(lambda: now[0]))
            return lambda word, name="editor": app("POST", "/login", {"name": name, "password": word})[0]


        def test_the_fifth_failure_locks_that_name(login):
            assert [login("rose") for _ in range(5)] == [401] * 5
            assert login("tulip") == 429
            assert login("tulip", "guest") == 200


        def test_only_a_run_of_failures_locks(login):
            for _ in range(2):
                assert [login("rose") for _ in range(4)] == [401] * 4
                assert login("tulip") == 200


        def test_it_ends_after_ten_minutes(login, now):
            for _ in range(5):
                login("rose")
            now[0] += 599
            assert login("tulip") == 429
            now[0] += 1
            assert login("tulip") == 200
    hidden: |
      from links.app import create_app


      def test_the_real_service_locks():
          app = create_app({"editor": "tulip"})
          for _ in range(5):
              app("POST", "/login", {"name": "editor", "password": "rose"})
          assert app("POST", "/login", {"name": "editor", "password": "tulip"})[0] == 429
    mend:
      links/app.py:
        "import Store\n": "import Store\nfrom links.throttle import Throttle\n"
        "Accounts(passwords or {}))": "Accounts(passwords or {}), Throttle())"
