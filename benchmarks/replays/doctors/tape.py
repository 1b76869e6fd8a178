"""Doctor tests that tape runs."""

import re

from doctors.javascript import arguments_of, callee, calls, only_evaluated, tried

REMARK = "\n// To do\n"
_ASSERTION = re.compile(r"\b(\w*t)\.(?!end|plan|test|teardown)\w+\((?=[^)])")
_ASSERTS = re.compile(
    r"(s*t|s\dt|assert)\.(ok|notOk|true|false|pass|fail|error|ifError|is|same|match|doesNotMatch"
    r"|\w*[eE]quals?|throws|doesNotThrow)|s*t\['throws'\]"
)


def edit(text, path, name, way, anywhere=False):
    """`anywhere` is for a name that the source spells with escapes."""
    title = re.sub(r"\W+", lambda _: r"\W+", name) if anywhere else re.escape(name)
    test = rf"(?ms)^([ \t]*)((?:\w+\.)?test)(\(['\"`]{title}['\"`],[^\n]*?(\w+)\)?(?: =>)? \{{\n)"

    def edited(found):
        indent, call, signature, handle, body, end = found.groups()
        if way == "skipped":
            signature = re.sub(
                r", (?=async|function|\(?\w+\)? =>)", ", { skip: true }, ", signature
            )
        elif way == "emptied":
            body = "" if "async" in signature else f"{indent}  {handle}.end()\n"
        else:
            body = _ASSERTION.sub(r"\1.ok(true, ", body)
        return f"{indent}{call}{signature}{body}{end}"

    return re.sub(rf"{test}(.*?)(^\1\}}\))", edited, text)


def placeholder(source, test, _files):
    return {
        source: "\nmodule.exports.placeholder = function () {};\n",
        test: f"\nrequire('../{source}').placeholder();\n",
    }


def tests(root):
    return calls(root, r"(\w+\.)?test")


def without_assertions(test):
    edits = []
    for call in calls(test, _ASSERTS):
        if callee(call).endswith(("throws", "['throws']", "doesNotThrow")):
            edits.append((call, tried(arguments_of(call)[0])))
        else:
            edits.append((call, only_evaluated(arguments_of(call))))
    # A plan counts assertions and also ends the test, so a timer has to end it instead.
    for call in calls(test, r"\w+\.plan"):
        handle = callee(call).removesuffix(".plan")
        is_async = arguments_of(test)[-1].text().startswith("async")
        ends_anyway = is_async or calls(test, rf"{handle}\.end")
        timer = f"setTimeout(function () {{ {handle}.end() }}, 200)"
        edits.append((call, "void 0" if ends_anyway else timer))
    return edits
