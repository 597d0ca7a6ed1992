"""The hook's time with 500 rules and the default guard packs."""

import json

from workbench import Json, report_timing, workbench

RULES = 500
RUNS = 300


def rule(number: int) -> Json:
    matchers: list[Json] = [{"command": f"tool{number} deploy"},
                            {"command": f"git task{number}", "flags": ["--force"]},
                            {"content": f"legacy{number}(", "files": ["src/"]},
                            {"path": f"generated{number}/"}]
    return {"type": "rule", "text": f"Rule {number}", "matcher": matchers[number % 4]}


def main() -> None:
    print(f"Hooks with {RULES} rules")
    with workbench() as bench:
        rows = bench.folder / "rules.jsonl"
        rows.write_text("".join(json.dumps(rule(number)) + "\n" for number in range(RULES - 1)))
        bench.run("import", str(rows))
        bench.hook("UserPromptSubmit", prompt="use pnpm, not npm")
        assert len(bench.json("rule", "list")["rules"]) == RULES
        edit = {"file_path": str(bench.root / "src/cart.ts"), "old_string": "a",
                "new_string": "const total = items.reduce((a, b) => a + b, 0);\n" * 20}
        calls: list[tuple[str, str, Json]] = [
            ("a command that passes", "Bash", {"command": "git status --short && pnpm test"}),
            ("a command that is denied", "Bash", {"command": "npm install zod"}),
            ("an edit that passes", "Edit", edit)]
        for name, tool, tool_input in calls:
            payload = bench.payload("PreToolUse", tool_name=tool, tool_input=tool_input)
            assert ('"deny"' in bench.run("hook", input=payload)) == name.endswith("denied")
            report_timing(name, bench.time(["hook"], [payload] * RUNS), target_ratio=3)


if __name__ == "__main__":
    main()
