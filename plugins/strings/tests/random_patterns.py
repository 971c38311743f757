"""Seeded regular expressions, for comparing kernels with fallbacks."""

ATOMS = [*"aab ,é東.", "[a-c]", "[^a ]", r"\d", r"\s", r"\w", r"\W", "[[:upper:]]", r"[^\W_é]"]
ASSERTIONS = ["^", "$", r"\b"]
REPEATS = ["", "", "", "*", "+", "?", "*?", "+?", "{2}", "{1,2}"]


def random_pattern(rng, atoms=(), assertions=(), openings=(), depth=2):
    def term():
        kind = rng.random()
        if kind < 0.15:
            return rng.choice([*ASSERTIONS, *assertions])
        if kind < 0.4 and depth:
            opening = rng.choice(["(", "(?:", *openings])
            inside = random_pattern(rng, atoms, assertions, openings, depth - 1)
            return f"{opening}{inside})" + ("" if opening in openings else rng.choice(REPEATS))
        return rng.choice([*ATOMS, *atoms]) + rng.choice(REPEATS)

    branches = range(rng.choice([1, 1, 2]))
    return "|".join("".join(term() for _ in range(rng.randint(1, 3))) for _ in branches)
