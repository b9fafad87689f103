"""What to suggest from a player's words: a handle, a short name, and whether someone is gone.

Each is only a default, which the player is shown and can change. The patterns are left for
`re` to compile when they are used, since compiling them all would add 8 ms to every start.
"""

import re

LONGEST = 60
"""The most characters in a handle."""
_MOST_READ = 400


def _any_of(words: str) -> str:
    return "|".join(words.split()).replace("_", " ")


_DETERMINERS = _any_of("the a an my our his her their that this those these")
_PRONOUNS = _any_of("i he she we they you it i'm i'd i've he's she's we're they're")
_PREPOSITIONS = _any_of(
    "at in on by to for from with without near under over behind below beneath above beside "
    "around across along through into onto up down out off about after before since until between"
)
_JOINTS = _any_of(
    "who whom whose which where when while that because though although so but or if than is are "
    "was were has have had does did will would could can holds made lives lived died passed means "
    "matters again still always never every each all once more now too just as late lol emigrated "
    "moved myself enough badly someday finally next back together called named"
)
_TITLES = _any_of(
    "mr mrs ms miss dr sir dame lady lord master mistress madam captain professor father mother "
    "brother sister uncle aunt old young little st saint magus archmage"
)
_HEADINGS = _any_of(
    "goal aim dream ambition plan project hope wish hobby pastime pleasure passion joy love "
    "place spot person one thing favourite favorite name"
)
"""What comes before the real answer in "My goal is…", but not in "My novel is unfinished"."""
_UNLESS_OWNED = "".join(
    rf"(?<!\b{word})" for word in ("the", "a", "an", "my", "our", "his", "^her", "their")
)
"""In "the still room" and "my back garden", the second word ends nothing."""
_STOP = r"(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)(?<!\bSt)\.(?:\s|$)"
_ASIDE = rf"\s*[,;:(!?、，。]|\s[-—–]\s|[—–]|{_STOP}"
_LEAD_IN = (
    r"(?i)^(?:(?:probably|definitely|maybe|mostly|just|honestly|finally|right now|it's) "
    r"|there(?: is|'s) |(?:if|when) [^,]*, "
    r"|(?:halfway|midway) (?:through )?|(?:in )?the (?:middle|memory) of "
    rf"|(?:{_PRONOUNS}) (?:(?:really|still|always|just|am|is|are|would|will|ha(?:s|ve)|been) )*"
    r"(?:(?:(?:want|mean|need|hope|like|love|long|plan|intend)s?|trying|going|used) to "
    r"|(?:love|like|enjoy|miss|adore)(?:e?s|e?d)? |dreams? of )?"
    r"|(?:to|under|in|at|on|by|behind|beside|down|up) "
    rf"|(?:{_DETERMINERS}) (?:\w+ ){{,2}}(?:{_HEADINGS})\b[^,.]*?(?<!\bwho) is "
    rf"(?=(?:{_DETERMINERS}|to) |\w+ing |\w+(?<!ed)\W*$)"
    rf"|(?:{_DETERMINERS}) [^,.]*? is (?=(?-i:[A-Z])\w+\W*$))+"
)
_ENDS = rf"(?i){_UNLESS_OWNED}\s(?:{_JOINTS}|{_PRONOUNS})\b(?!['’-])"
_BRANCHES = rf"(?i){_UNLESS_OWNED}\s(?:{_PREPOSITIONS})\b(?!-)"
_PARTICLE = rf"(?i)^\w+{_UNLESS_OWNED} (?:out|up|off|on|back|down|together|all(?: of)?) (?=\w)"
_NEEDS_MORE = r"(?i)(?:look|work|go|listen|get|car|talk|stand|sit|apologi[sz])(?:e|s|es|ing)?"
_SECOND_PHRASE = (
    rf"(?<!\bof)(?<!\band) (?:{_DETERMINERS}|everything|far)\b| (?:of|and)(?! (?:the )?[A-Z])\b"
)
_BEFORE_THEIRS = (
    r"^(?!(?i:my|our|his|her|their|the|an?) )[\w']+ (?:(?!who|and |is |was )[a-z']+ ){1,7}"
    r"(?=(?:my|our|his|her|their) )"
)
_OBJECT = rf"(?i)\b(?:{_DETERMINERS})\s\S.*"
_NAME = r"(?<![\w'’])(?:(?:Mrs?|Ms|Dr)\. )?[^\W\d_][\w-]*(?![\w'’-])"
_PAST = r"(?i)(?:(?<=my )|(?<=his )|(?<=her )|(?<=our )|(?<=their ))(?:dead|late) "
_GONE = (
    r"(?i)\b(?:dead|died|deceased|pass+ed|killed|drowned|murdered|hanged|buried|departed|lost|gone"
    r"|widower|widowed|fell (?:at|in)|\w+ took (?:my|our|his|her|him|them)|\d{4} ?[-–] ?\d{2,4}"
    r"|slain|long.distance|back (?:home )?in (?-i:[A-Z])\w+|mourn\w*|grie(?:f|v\w+)|funeral|rip"
    r"|vanished|disappeared|missing|exiled|emigrated|overseas|abroad|deployed|stationed"
    r"|\w*graves?|(?:head|grave|tomb)stone|cemetery|ashes|ghost|memory of|in heaven"
    r"|rest (?:h\w+|in)|(?:my|our|his|her|their|the) late|no longer (?:with us|here|alive|living)"
    r"|put (?:down|to sleep)|never (?:came|come) (?:back|home)|far (?:away|off|from)|miles"
    r"|time zones|(?:sea|ocean)s? away"
    r"|moved (?:away|(?:back |out )?to)|across the (?:sea|ocean|world|country)|other side of the"
    r"|another (?:country|continent)|in (?:prison|jail|gaol))\b"
)
_ABOUT_ANOTHER = (
    r"(?i)\b(?:after|since|when|whose) (?:\w+ ){1,3}(?:died|passed|buried|(?:was|were) killed)\b"
    r"|\b(?:late|dead) (?:\w+ )?\w+['’]s|\bdead (?:funny|good|set|keen)|(?:nearly|almost) died"
    r"|be lost|(?:['’]s|since the) funeral"
)
_IS_CALLED = (
    r"(?i)(?:(?:my|his|her|their|its) name(?: is|['’]s)"
    r"|(?:i|s?he|they|it)(?: am| is| are|['’]s) called"
    r"|(?:(?:i|s?he|they|we|everyone|people) )?calls? (?:it|me|him|her|them|this|that)) (.+)"
)
_DOES = r"(?i)^(?:i|s?he|they) (?:always )?(?:take|carr|bring|keep|wear|ha|pack)\w* (?:along )?"
_SAYS_MORE = r"(?i)\s(?:who|whom|whose|which|where|when|that|is|was|does|holds)\b"
_THEIR_OWN = r"(?i:my|our|his|her|their) [a-z -]+"
_KIN = (
    r"\w+ (?:\w+ )?(?:grand|step)?(?:sons?|daughters?|child(?:ren)?|kids|mother|father|mum|mom|dad"
    r"|parents|brothers?|sisters?|wife|husband|partner|friends?|niece|nephew|apprentice)\b(?!['’])"
)
_NOBODY = r"(?i)no|none|nobody|no[ -]?one|nothing|nowhere|skip|pass|n/?a|\W*"


def tidied(words: str) -> str:
    """On one line, with no quotes round it or full stop after. Empty for "nobody" and the like."""
    text = " ".join(words.split()).rstrip(".。")
    text = re.sub(r'^["“]([^"“”]*)["”]$', r"\1", text).rstrip(".")
    return "" if re.fullmatch(_NOBODY, text) else text


def less_asides(words: str, *, person: bool = False) -> str:
    """What an answer names: "my gran", of "My gran, who died last spring"."""
    text = re.sub(_DOES, "", name_in(tidied(words)))
    first, *asides = re.split(_ASIDE, re.sub(_LEAD_IN, "", text))
    if person and asides and re.fullmatch(_THEIR_OWN, first) and (name := _proper_name(asides[0])):
        return name  # "My father, Kazimierz"
    named = _before(_SAYS_MORE, first)
    return _small(named) if 0 < len(named) <= LONGEST else text and handle_for(text)


def name_in(answer: str) -> str:
    """ "Anna", of "Her name is Anna." Any other answer is a name as it stands."""
    found = re.fullmatch(_IS_CALLED, answer)
    return tidied(found[1]) or answer if found else answer


def handle_for(regret: str, kind: str = "") -> str:
    """A word or two for a Regret of this kind: "Tobias", or "the dictionary"."""
    text = " ".join(regret.split())[:_MOST_READ]
    body = re.sub(_LEAD_IN, "", text) or text
    body = re.sub(r"(?i)^(?:see|visit) ", "", body) if kind == "place" else body
    if kind == "relationship":
        # In "Cancer took my partner Robin", the first capital is no name.
        body = re.sub(_BEFORE_THEIRS, "", body)
        if name := _proper_name(body):
            return name
    body = re.sub(_PARTICLE, "", re.sub(_PAST, "", body))
    clause = _before(_ENDS, _before(_ASIDE, body)).replace(" in law", "-in-law")
    phrase = _before(_BRANCHES, clause)
    if found := re.search(_OBJECT, clause if re.fullmatch(_NEEDS_MORE, phrase) else phrase):
        phrase = _before(_BRANCHES, found[0])
        if kind == "goal" and found.start() and (kin := re.match(_KIN, phrase)):
            # The goal is the visit. A daughter is not a piece of unfinished work.
            verb = clause[: found.start()].lower()
            return f"{'' if 'ing ' in verb else 'the plan to '}{verb}{kin[0]}"[:LONGEST]
    elif re.match(rf"(?i)(?:{_PRONOUNS}) \w+(?<!ing) ", text) and text.split(" ", 1)[1] == body:
        phrase = phrase.partition(" ")[2] or phrase  # "He keeps bees"
    phrase = _before(_SECOND_PHRASE, phrase)
    phrase = re.sub(r"^an? ", "the ", _small(phrase or text))
    if kind in ("goal", "avocation") and re.match(r"[A-Z][a-z]+(?: [a-z]|$)", phrase):
        phrase = phrase[0].lower() + phrase[1:]
    return " ".join(phrase.split()[:5])[:LONGEST].rstrip(" .") or text[:LONGEST]


def seems_gone(words: str) -> bool:
    return bool(re.search(_GONE, re.sub(_ABOUT_ANOTHER, "", words)))


def short_name(name: str) -> str:
    """The first word that is no title."""
    words = name.replace(",", " ").split()
    untitled = (word for word in words if not re.fullmatch(rf"(?i)(?:{_TITLES}|the)\.?", word))
    return name if words[0].lower() == "the" else next(untitled, name)


def _before(pattern: str, text: str) -> str:
    return re.split(pattern, text, maxsplit=1)[0]


def _small(phrase: str) -> str:
    """Without a capital that only began the line."""
    return re.sub(
        rf"^(?i:{_DETERMINERS})(?= )|^[A-Z][a-z]{{2,}}ing(?= [a-z]|$)",
        lambda found: found[0].lower(),
        phrase,
    )


def _proper_name(text: str) -> str:
    """The first run of capitalised words, before any clause, that follows no preposition."""
    head = re.split(rf"(?i)\s(?:who|whom|whose|{_PREPOSITIONS})\b|[;(]|{_STOP}", text)
    common = rf"(?i){_DETERMINERS}|{_PRONOUNS}|\w+day|both|all|one|two|three"
    run: list[re.Match[str]] = []
    for word in re.finditer(_NAME, head[0]):
        joined = bool(run) and head[0][run[-1].end() : word.start()] == " "
        named = word[0][0].isupper() and not re.fullmatch(common, word[0])
        if run and not (joined and (named or word[0] == "and")):
            break
        if run or named:
            run.append(word)
    name = " ".join(word[0] for word in run).removesuffix(" and")
    return name if len(name) <= LONGEST else ""
