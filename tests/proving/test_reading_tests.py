"""An empty test is told from a real one by its text."""

import pytest

from didp.iteration.test_files import tests_in as read_tests


@pytest.mark.parametrize(
    ("text", "is_hollow"),
    [
        ("test('it', function (t) {\n  t.end();\n});", True),
        ("test('it', (t) => {\n  t.plan(1)\n  t.ok(true, 'fine')\n})", True),
        ("it('it', (done) => {\n  done()\n})", True),
        ("def test_it(self):\n    self.assertTrue(True)\n", True),
        ("func TestIt(t *testing.T) {\n\tt.Parallel()\n}", True),
        ("test('it', function (t) {\n  t.equal(add(1, 2), 3);\n  t.end();\n});", False),
        ("test('it', (t) => {\n  t.end(save())\n})", False),
        ("def test_it(self):\n    self.assertEqual(True, is_even(2))\n", False),
        ("it('it', (done) => {\n  serve(done)\n})", False),
    ],
)
def test_what_a_runner_needs_in_every_test_asserts_nothing(text, is_hollow):
    (test,) = read_tests(text).values()
    assert test.is_hollow == is_hollow
