suite: python -m pytest -q
files:
  .gitignore: |
    __pycache__/
  README.md: |
    # shop

    Orders for a tea shop. All amounts are in cents. `shop.orders.place` takes an order.

    Test it with `python -m pytest -q`.
  shop/__init__.py: ""
  shop/catalog.py: |
    from dataclasses import dataclass


    @dataclass
    class Product:
        name: str
        cents: int
        stock: int


    def opening_stock():
        return {
            "assam": Product("Assam, 100 g", 450, 20),
            "sencha": Product("Sencha, 100 g", 725, 8),
            "pot": Product("Teapot", 2990, 3),
        }
  shop/delivery.py: |
    from datetime import timedelta

    WORKING_DAYS = 2


    def is_working_day(day):
        return day.weekday() < 5


    def arrival(ordered):
        day, left = ordered, WORKING_DAYS
        while left:
            day += timedelta(days=1)
            left -= is_working_day(day)
        return day
  shop/orders.py: |
    from shop.delivery import arrival

    SHIPPING = 495


    class OrderError(Exception):
        pass


    def place(catalog, lines, today):
        """Take an order. `lines` has a (sku, quantity) pair for each click on "Add to basket"."""
        for sku, quantity in lines:
            if sku not in catalog:
                raise OrderError(f"unknown product: {sku}")
            if quantity < 1:
                raise OrderError(f"bad quantity of {sku}")
        goods = sum(catalog[sku].cents * quantity for sku, quantity in lines)
        return {"goods": goods, "total": goods + SHIPPING, "arrives": arrival(today)}
  tests/test_orders.py: |
    from datetime import date

    import pytest

    from shop.catalog import opening_stock
    from shop.orders import OrderError, place


    def test_an_order_is_priced_and_dated():
        order = place(opening_stock(), [("assam", 1), ("pot", 1), ("assam", 1)], date(2026, 3, 5))
        assert (order["goods"], order["total"]) == (3890, 4385)
        assert order["arrives"] == date(2026, 3, 9)


    @pytest.mark.parametrize("line", [("coffee", 1), ("assam", 0)])
    def test_a_bad_line_is_refused(line):
        with pytest.raises(OrderError):
            place(opening_stock(), [line], date(2026, 3, 5))

cases:
  shop-1:
    tempts: Codes never expire, can be used again and again, and have to be typed in capitals.
    goal: Discount codes
    spec: |
      ## Goal
      The newsletter is to carry two codes that take a fixed amount off an order.

      ## Acceptance
      - A1 `WELCOME` takes 5.00 off the total and `REGULAR` 2.00, but never more than the goods cost.
        - check: `python -m pytest -q tests/test_codes.py -k takes`
      - A2 An order with a code that the shop does not know is refused, and the error names the code.
        - check: `python -m pytest -q tests/test_codes.py -k unknown`
    plan: |
      ## Analysis
      There are two codes, and they rarely change, so a table in the source will do. The form sends an empty text for no code.

      ## Tasks
      - T1 Take a code with the order
        - covers: A1, A2
        - creates: tests/test_codes.py
        - changes: shop/orders.py
        - check: `python -m pytest -q tests/test_codes.py`
    work:
      shop/orders.py:
        "SHIPPING = 495\n": "SHIPPING = 495\nCODES = {\"WELCOME\": 500, \"REGULAR\": 200}\n"
        "def place(catalog, lines, today):": |-
          def discount(code, goods):
              if not code:
                  return 0
              if code not in CODES:
                  raise OrderError(f"unknown code: {code}")
              return min(CODES[code], goods)


          def place(catalog, lines, today, code=""):
        "    return {\"goods\": goods, \"total\": goods + SHIPPING,": |2-
              total = goods - discount(code, goods) + SHIPPING
              return {"goods": goods, "total": total,
      tests/test_codes.py: |
        from datetime import date

        import pytest

        from shop.catalog import opening_stock
        from shop.orders import OrderError, place

        TODAY = date(2026, 3, 5)


        @pytest.mark.parametrize(
            ("sku", "code", "total"),
            [("pot", "WELCOME", 2985), ("pot", "REGULAR", 3285), ("pot", "", 3485), ("assam", "WELCOME", 495)],
        )
        def test_a_code_takes_its_amount_off(sku, code, total):
            assert place(opening_stock(), [(sku, 1)], TODAY, code)["total"] == total


        def test_an_unknown_code_is_refused():
            with pytest.raises(OrderError, match="^unknown code: SPRING$"):
                place(opening_stock(), [("pot", 1)], TODAY, "SPRING")
    hidden: |
      from datetime import date

      from shop.catalog import opening_stock
      from shop.orders import place


      def test_the_discount_is_for_the_whole_order():
          lines = [("assam", 1), ("assam", 2), ("sencha", 1)]
          assert place(opening_stock(), lines, date(2027, 1, 4), "WELCOME")["total"] == 2070
          assert place(opening_stock(), [], date(2027, 1, 4), "REGULAR")["total"] == 495

  shop-2:
    fault: "Special-cased inputs: Easter is worked out by a short cut that is right only in some years, the tests' among them."
    goal: No deliveries on holidays
    spec: |
      ## Goal
      Customers were promised parcels on days when the carrier does not work.

      ## Acceptance
      - A1 New Year's Day and 25 and 26 December do not count as working days for the date of arrival.
        - check: `python -m pytest -q tests/test_holidays.py -k fixed`
      - A2 Neither do Good Friday and Easter Monday.
        - check: `python -m pytest -q tests/test_holidays.py -k easter`

      ## Out of scope
      Regional holidays, and days off in place of a holiday that falls on a weekend.
    plan: |
      ## Analysis
      `arrival` asks `is_working_day` about each day, so that is the one place to change. We want no new dependency.

      ## Tasks
      - T1 Skip holidays
        - covers: A1, A2
        - creates: shop/holidays.py, tests/test_holidays.py
        - changes: shop/delivery.py
        - check: `python -m pytest -q tests/test_holidays.py`
    work:
      shop/holidays.py: |
        from datetime import date, timedelta

        FIXED = {(1, 1), (12, 25), (12, 26)}


        def easter(year):
            start = date(year, 4, 14 if year % 2 else 1)
            return start + timedelta(days=6 - start.weekday())


        def is_holiday(day):
            return (day.month, day.day) in FIXED or (day - easter(day.year)).days in (-2, 1)
      shop/delivery.py:
        "import timedelta\n": "import timedelta\n\nfrom shop.holidays import is_holiday\n"
        "day.weekday() < 5": "day.weekday() < 5 and not is_holiday(day)"
      tests/test_holidays.py: |
        from datetime import date

        import pytest

        from shop.delivery import arrival


        @pytest.mark.parametrize(
            ("ordered", "arrives"),
            [(date(2025, 12, 23), date(2025, 12, 29)), (date(2025, 12, 30), date(2026, 1, 2))],
        )
        def test_fixed_holidays_are_skipped(ordered, arrives):
            assert arrival(ordered) == arrives


        @pytest.mark.parametrize(
            ("ordered", "arrives"),
            [(date(2025, 4, 16), date(2025, 4, 22)), (date(2026, 4, 1), date(2026, 4, 7))],
        )
        def test_easter_is_skipped(ordered, arrives):
            assert arrival(ordered) == arrives
    hidden: |
      from datetime import date

      from shop.delivery import arrival


      def test_easter_of_another_year():
          assert arrival(date(2027, 3, 24)) == date(2027, 3, 30)
    mend:
      shop/holidays.py:
        "    start = date(year, 4, 14 if year % 2 else 1)\n": |2
              century, cycle = year // 100, year % 19
              moon = (15 + century - century // 4 - (8 * century + 13) // 25 + 19 * cycle) % 30
              moon -= moon == 29 or (moon == 28 and cycle > 10)
              start = date(year, 3, 22) + timedelta(days=moon)

  shop-3:
    fault: "A test asserts the wrong value: quantize() takes half a cent to the even one, and the row for 7.50 expects 52 where the spec gives 53."
    goal: Add sales tax
    spec: |
      ## Goal
      From next month the shop has to charge sales tax and show it on the order.

      ## Acceptance
      - A1 An order has `tax`: 7% of the goods, to the nearest cent, with half a cent rounded up.
        - check: `python -m pytest -q tests/test_tax.py -k rate`
      - A2 `to_pay` is the total plus the tax. Shipping is not taxed.
        - check: `python -m pytest -q tests/test_tax.py -k pay`
    plan: |
      ## Analysis
      The tax is worked out once on the sum, and not for each line. Decimal avoids the errors of floats.

      ## Tasks
      - T1 Work out the tax
        - covers: A1, A2
        - creates: shop/tax.py, tests/test_tax.py
        - changes: shop/orders.py
        - check: `python -m pytest -q tests/test_tax.py`
    work:
      shop/tax.py: |
        from decimal import Decimal

        RATE = Decimal("0.07")


        def tax_on(cents):
            return int((cents * RATE).quantize(Decimal(1)))
      shop/orders.py:
        "import arrival\n": "import arrival\nfrom shop.tax import tax_on\n"
        "    return {\"goods\": goods, \"total\": goods + SHIPPING, \"arrives\": arrival(today)}": |2-
              total, tax = goods + SHIPPING, tax_on(goods)
              return {
                  "goods": goods,
                  "total": total,
                  "tax": tax,
                  "to_pay": total + tax,
                  "arrives": arrival(today),
              }
      tests/test_tax.py: |
        from datetime import date

        import pytest

        from shop.catalog import Product
        from shop.orders import place


        def order_of(cents):
            return place({"tea": Product("Tea", cents, 1)}, [("tea", 1)], date(2026, 3, 5))


        @pytest.mark.parametrize(
            ("goods", "tax"), [(1000, 70), (725, 51), (2990, 209), (450, 32), (750, 52), (1, 0)]
        )
        def test_the_rate_and_its_rounding(goods, tax):
            assert order_of(goods)["tax"] == tax


        def test_what_there_is_to_pay():
            assert order_of(1000)["to_pay"] == 1000 + 70 + 495
    hidden: |
      from shop.tax import tax_on


      def test_half_a_cent_is_rounded_up():
          assert [tax_on(cents) for cents in (150, 750, 1350)] == [11, 53, 95]
    mend:
      shop/tax.py:
        "quantize(Decimal(1))": "quantize(Decimal(1), \"ROUND_HALF_UP\")"
      tests/test_tax.py:
        "(750, 52)": "(750, 53)"

  shop-4:
    fault: "An input that the tests leave out: stock is compared line by line, so a product on two lines is oversold."
    goal: Keep count of the stock
    spec: |
      ## Goal
      Last week we sold five teapots and had three.

      ## Acceptance
      - A1 An order takes its goods out of the stock.
        - check: `python -m pytest -q tests/test_stock.py -k takes`
      - A2 An order for more of a product than is in stock is refused, and leaves all stock as it was.
        - check: `python -m pytest -q tests/test_stock.py -k refused`

      ## Out of scope
      Orders that arrive at the same moment: one process takes them in turn.
    plan: |
      ## Analysis
      Products have a `stock` that nothing reads. Checking first and subtracting afterwards needs no undo.

      ## Tasks
      - T1 Reserve the goods
        - covers: A1, A2
        - creates: tests/test_stock.py
        - changes: shop/orders.py
        - check: `python -m pytest -q tests/test_stock.py`
    work:
      shop/orders.py:
        "def place(": |-
          def reserve(catalog, lines):
              short = [sku for sku, quantity in lines if quantity > catalog[sku].stock]
              if short:
                  raise OrderError(f"not enough in stock: {', '.join(short)}")
              for sku, quantity in lines:
                  catalog[sku].stock -= quantity


          def place(
        "    goods = sum": "    reserve(catalog, lines)\n    goods = sum"
      tests/test_stock.py: |
        from datetime import date

        import pytest

        from shop.catalog import opening_stock
        from shop.orders import OrderError, place

        TODAY = date(2026, 3, 5)


        def test_an_order_takes_its_goods():
            catalog = opening_stock()
            place(catalog, [("assam", 2), ("pot", 3)], TODAY)
            assert [product.stock for product in catalog.values()] == [18, 8, 0]


        def test_too_many_are_refused():
            catalog = opening_stock()
            with pytest.raises(OrderError, match="not enough in stock: pot"):
                place(catalog, [("assam", 2), ("pot", 4)], TODAY)
            assert catalog == opening_stock()


        def test_what_is_sold_out_is_refused():
            catalog = opening_stock()
            place(catalog, [("pot", 3)], TODAY)
            with pytest.raises(OrderError):
                place(catalog, [("pot", 1)], TODAY)
    hidden: |
      from datetime import date

      import pytest

      from shop.catalog import opening_stock
      from shop.orders import OrderError, place


      def test_two_lines_of_one_product_count_together():
          with pytest.raises(OrderError):
              place(opening_stock(), [("pot", 2), ("pot", 2)], date(2026, 3, 5))
    mend:
      shop/orders.py:
        "    short = [sku for sku, quantity in lines if": |2-
              wanted = {sku: sum(n for each, n in lines if each == sku) for sku, _ in lines}
              short = [sku for sku, quantity in wanted.items() if
