"""Every benchmark, or those named: `python -m tests.benchmarks play journal`."""

import subprocess
import sys

TOPICS = (
    "play",
    "pace",
    "journal",
    "encrypted",
    "half_remembered",
    "speech",
    "own_words",
    "handles",
    "listening",
    "passages",
    "interrupting",
    "pronunciation",
    "by_ear",
    "hands_free",
    "sealing",
)

failed = False
for topic in sys.argv[1:] or TOPICS:
    if topic not in TOPICS:
        sys.exit(f"There is no benchmark {topic}. There are: {', '.join(TOPICS)}.")
    print(f"\n## {topic}\n", flush=True)
    failed |= bool(subprocess.call([sys.executable, "-m", f"tests.benchmarks.{topic}"]))
sys.exit(failed)
