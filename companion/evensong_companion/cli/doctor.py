"""`evensong doctor`: what works on this machine, and how to mend what does not."""

import json
from dataclasses import asdict

import click

from evensong_companion.cli.options import command, open_app
from evensong_engine.refusal import Refusal
from evensong_prompts.lines import Line


@command("doctor", "doctor.help")
def doctor_command() -> None:
    from evensong_companion.cli.checks import examine

    app = open_app(talks=False)
    book, findings = app.book, []
    for finding in examine(app):
        findings.append(finding)
        if app.mode != "json":
            part = book.say(f"doctor.part.{finding.part}")
            said = book.say(f"doctor.{finding.state}", part=part, text=finding.text)
            app.console.tell([Line(f"doctor.{finding.part}", f"{said} {finding.fix}".strip())])
    failed = sum(finding.state == "failed" for finding in findings)
    if app.mode == "json":
        click.echo(json.dumps([asdict(finding) for finding in findings]))
    elif not failed:
        app.console.tell([book.line("doctor.all_well")])
    app.console.finish_speaking()
    if failed:
        raise Refusal("doctor.some_failed", count=failed)
