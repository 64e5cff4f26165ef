"""Random Structured Text in which many instances of one block, or the passes of a FOR, do alike work."""

TYPES = ("REAL", "REAL", "REAL", "LREAL", "INT", "DINT", "USINT", "BOOL", "BOOL")
CLAMP = """
FUNCTION Clamp : REAL VAR_INPUT x, top : REAL; END_VAR
  IF x > top THEN Clamp := top; RETURN; END_IF;
  Clamp := MAX(x, -50.0);
END_FUNCTION
"""


class _Body:
    def __init__(self, chance, variables):
        self.chance, self.variables = chance, variables

    def variable(self, datatype):
        name = self.chance.choice(list(self.variables))
        own = self.variables[name]
        return name if own == datatype else f"{own}_TO_{datatype}({name})"

    def condition(self):
        if self.chance.random() < 0.3:
            return self.chance.choice(("", "NOT ")) + self.variable("BOOL")
        datatype = self.chance.choice(TYPES[:-2])
        return f"{self.variable(datatype)} {self.chance.choice(('<', '>=', '<>'))} {self.value(datatype, 0)}"

    def value(self, datatype, depth):
        chance = self.chance
        if datatype == "BOOL":
            return f"({self.condition()}) {chance.choice(('AND', 'OR', 'XOR', '='))} {self.variable(datatype)}"
        if depth == 0:
            return self.variable(datatype) if chance.random() < 0.8 else f"{datatype}#{chance.randrange(4)}"
        first, second = self.value(datatype, depth - 1), self.variable(datatype)
        if datatype == "REAL" and chance.random() < 0.2:
            return f"Clamp({first}, {second})"
        value = f"({first} {chance.choice('+-*/')} {second})"
        # NaNs would differ in their bits, which no signal shows.
        return f"LIMIT({datatype}#-90, {value}, {datatype}#90)" if "REAL" in datatype else value

    def statements(self, targets, depth, leave):
        chance, lines = self.chance, []
        for _ in range(chance.randrange(1, 3) if depth < 2 else 4):
            if depth and chance.random() < 0.4:
                arms = [self.statements(targets, depth - 1, leave) for _ in range(3)]
                further = chance.choice(
                    ("", f"ELSE {arms[1]}", f"ELSIF {self.condition()} THEN {arms[1]} ELSE {arms[2]}")
                )
                lines.append(f"IF {self.condition()} THEN {arms[0]} {further} END_IF;")
            else:
                name = chance.choice(targets)
                lines.append(f"{name} := {self.value(self.variables[name], chance.randrange(3))};")
        return "\n".join([*lines, leave if depth < 2 and chance.random() < 0.25 else ""])


def random_rows(chance):
    """Other statements around the row read and write its variables, or keep it from running."""
    count, real = chance.choice((5, 11, 24, 27, 33)), chance.choice(("REAL", "REAL", "LREAL"))
    own = {f"v{n}": chance.choice(TYPES).replace("LREAL", "REAL").replace("REAL", real) for n in range(7)}
    own |= {"other": chance.choice(TYPES), "out": real}
    body = _Body(chance, own | {"pv": real, "gain": real, "mode": "BOOL", "level": "INT"})
    block = f"""
        FUNCTION_BLOCK Row
          VAR_INPUT mode : BOOL; pv, gain : {real}; level : INT; END_VAR
          VAR_OUTPUT {" ".join(f"{name} : {datatype};" for name, datatype in own.items())} END_VAR
          out := pv / gain - out * 0.5; out := LIMIT({real}#-90, out, {real}#90);
          {body.statements(list(own), 2, "RETURN;")}
        END_FUNCTION_BLOCK
    """

    totals = (
        *[""] * 3,
        "sum := sum * 0.5 + r[@].out;",
        "IF r[@].out > 1.0 THEN sum := r[@].out * 0.5; hits := hits + 1; END_IF;",
    )
    total = chance.choice(totals)

    def one(at, gain, level):
        return f"""
            r[{at}](mode := level1 > {at}, pv := plant[{at}], gain := {gain}, level := {level});
            plant[{at}] := plant[{at}] * 0.5 + r[{at}].out + INT_TO_{real}(level0) * 0.125;
            {total.replace("@", str(at))}
        """

    if chance.random() < 0.5:
        order = chance.choice((f"1 TO {count}", f"{count} TO 1 BY -1"))
        row = f"FOR i := {order} DO {one('i', f'INT_TO_{real}(i MOD 3)', 'level2')} END_FOR;"
    else:
        row = "".join(one(n, f"{n % 5}.0", f"level{chance.randrange(3)}") for n in range(1, count + 1))
    some, name = f"r[{chance.randrange(1, count + 1)}]", chance.choice(list(own))
    around = (
        *[""] * 3,
        f"seen := seen * 0.5 + {own[name]}_TO_SINT({some}.{name});",
        f"seen := seen * 0.5 + {real}_TO_DINT(r[level0 MOD {count} + 1].out);",
        f"IF level0 > 30 THEN plant[{chance.randrange(1, count + 1)}] := 3.0; END_IF;",
        f"plant[level2 MOD {count} + 1] := 1.0 / INT_TO_{real}(level1 MOD 2);",
        f"IF level1 > 20 THEN {some}(gain := 2.0); END_IF;",
        "IF level2 > 30 THEN RETURN; END_IF;",
    )
    row = f"IF level1 < 30 THEN {row} END_IF;" if chance.random() < 0.15 else row
    return f"""{CLAMP} {block}
        PROGRAM main
          VAR r : ARRAY[1..{count}] OF Row; plant : ARRAY[1..{count}] OF {real}; seen : REAL; noise : UDINT; END_VAR
          VAR i, hits, level0, level1, level2 : INT; sum : {real}; END_VAR
          noise := noise * 1664525 + 1013904223;
          {" ".join(f"level{n} := UDINT_TO_INT(noise / {256 << 6 * n} MOD 40);" for n in range(3))}
          {chance.choice(around)} {row} {chance.choice(around)}
        END_PROGRAM
    """
