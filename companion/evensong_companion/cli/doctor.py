"""`evensong doctor`: what works on this machine, and how to mend what does not."""

import json
from dataclasses import asdict

import click

from evensong_companion.cli.options import command, open_console
from evensong_engine.refusal import Refusal
from evensong_prompts.lines import Line


@command("doctor", "doctor.help")
def doctor_command() -> None:
    from evensong_companion.doctor import examine

    console = open_console(talks=False)
    book, findings = console.book, []
    for finding in examine(console):
        findings.append(finding)
        if console.mode != "json":
            part = book.say(f"doctor.part.{finding.part}")
            said = book.say(f"doctor.{finding.state}", part=part, text=finding.text)
            console.tell([Line(f"doctor.{finding.part}", f"{said} {finding.fix}".strip())])
    failed = sum(finding.state == "failed" for finding in findings)
    if console.mode == "json":
        click.echo(json.dumps([asdict(finding) for finding in findings]))
    elif not failed:
        console.tell([book.line("doctor.all_well")])
    if console.speaking:
        console.voice.wait()
    if failed:
        raise Refusal("doctor.some_failed", count=failed)
