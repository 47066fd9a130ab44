"""The rules of river crossings."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from operator import add, mul, sub
from typing import Any

from grader.kinds.river import answers, picture
from grader.kinds.river.answers import Group, load_between
from grader.kinds.river.keys import RULE_LISTS
from grader.puzzle.base import Keys, Objection, Place, Remembering, Route
from grader.puzzle.kind import BadKey, BadKeys
from grader.puzzle.pictures import Drawing, Line, Room
from grader.words import counted, exact, figures, listed
from reference import exceeds
from reference.problem import State, Step

MAX_LOADS = 50_000


class River(Remembering):
    """A state is how many of each kind are across, and then 1 if the boat is."""

    step_noun = "crossing"
    has_estimate = True

    def __init__(self, keys: Keys) -> None:
        self.keys = keys
        self.kinds: list[str] = list(keys["travellers"])
        self.everyone: Group = tuple(keys["travellers"].values())
        self.seats: int = keys["boat"]["seats"]
        self.times: dict[str, float] = keys.get("times") or dict.fromkeys(self.kinds, 1)
        self.weights: dict[str, float] = keys.get("weights") or dict.fromkeys(self.kinds, 0)
        self._dangers: dict[Group, str | None] = {}

        groups = list(islice(_groups(self.everyone, self.seats), MAX_LOADS + 1))
        if len(groups) > MAX_LOADS:
            problem = f"the boat can be filled in over {MAX_LOADS:,} ways, the limit; use fewer seats"
            raise BadKeys(BadKey(("boat",), problem))
        self.loads = [
            (load, _present(load), tuple(self.names(load)), self.duration(load))
            for load in sorted(groups, key=sum)
            if self.boat_objection(load) is None
        ]
        self.initial = (0,) * (len(self.kinds) + 1)
        self.goal = (*self.everyone, 1)
        self.branching = max(1, len(self.loads))
        self.unit_costs = len(set(self.times.values())) == 1

    def names(self, group: Group) -> list[str]:
        return answers.names_in(group, self.kinds)

    def duration(self, load: Group) -> float:
        return max(self.times[kind] for kind in self.names(load))

    def who(self, group: Group) -> str:
        pairs = zip(self.kinds, group, strict=True)
        return listed(kind if count == 1 else f"{count}×{kind}" for kind, count in pairs if count > 0)

    def banks(self, state: Place) -> tuple[Group, Group]:
        """Return who is on the near bank, and who on the far one."""
        return tuple(map(sub, self.everyone, state)), state[:-1]

    def boat_objection(self, load: Group) -> Objection | None:
        boat = self.keys["boat"]
        if not any(load):
            return Objection("empty boat", "sends the boat across empty")
        if sum(load) > self.seats:
            return Objection("overfull", f"puts {sum(load)} in a boat with {counted(self.seats, 'seat')}")
        if set(self.names(load)).isdisjoint(boat["rowers"]):
            return Objection("no rower", f"has no rower: only {listed(boat['rowers'], 'or')} can row")
        weight = sum(map(mul, load, map(self.weights.__getitem__, self.kinds)))
        if exceeds(weight, boat.get("max_weight", math.inf)):
            return Objection(
                "too heavy",
                "loads {} into a boat that carries {}".format(*figures(weight, boat["max_weight"])),
            )
        if danger := self._danger(load, in_boat=True):
            return Objection("unsafe boat", f"puts {danger} in the boat")
        return None

    def danger(self, bank: Group) -> str | None:
        if bank not in self._dangers:
            self._dangers[bank] = self._danger(bank, in_boat=False)
        return self._dangers[bank]

    def _danger(self, group: Group, in_boat: bool) -> str | None:
        count = dict(zip(self.kinds, group, strict=True))
        for rule in self.keys["unsafe"]:
            if in_boat and rule["where"] != "everywhere":
                continue
            if "together" in rule:
                if all(map(count.get, rule["together"])) and not any(map(count.get, rule["unless"])):
                    guards = f" without {listed(rule['unless'], 'or')}" if rule["unless"] else ""
                    return f"{listed(rule['together'])} together{guards}"
            else:
                few, many = (sum(count[kind] for kind in rule[side]) for side in ("outnumbered", "by"))
                if 0 < few < many:
                    prey, hunters = listed(rule["outnumbered"]), listed(rule["by"])
                    return f"{prey} outnumbered by {hunters} ({few} to {many})"
        return None

    def is_goal(self, state: State) -> bool:
        return bool(state == self.goal)

    def named_states(self) -> list[State]:
        return [self.goal]

    def work_out(self, state: State) -> Sequence[Step]:
        returning = state[-1]
        near, far = self.banks(state)
        here, there = (far, near) if returning else (near, far)
        absent = ~_present(here)
        steps: list[Step] = []
        for load, aboard, names, time in self.loads:
            if aboard & absent:
                continue
            left = tuple(map(sub, here, load))
            if min(left) >= 0 and not self.danger(left):
                landed = tuple(map(add, there, load))
                if not self.danger(landed):
                    steps.append(((*left, 0) if returning else (*landed, 1), names, time))
        return steps

    def h(self, state: State) -> float:
        """Estimate the crossings needed if anyone may row and nothing is unsafe, each at the quickest time."""
        waiting = sum(self.everyone) - sum(state[:-1])
        if not waiting:
            return 0
        seats = max(2, self.seats)
        round_trips = max(0, math.ceil((waiting + state[-1] - seats) / (seats - 1)))
        crossings: int = state[-1] + 2 * round_trips + 1
        return crossings * min(self.times.values())

    def arguments(self) -> dict[str, Callable[[], object]]:
        boat = {"max_weight": None} | self.keys["boat"]
        return {kind: partial(int, count) for kind, count in self.keys["travellers"].items()} | {
            "puzzle": lambda: self.keys | {"boat": boat, "times": self.times, "weights": self.weights},
            "seats": lambda: self.seats,
            "times": lambda: self.times,
            "weights": lambda: self.weights,
        }

    def as_case(self, defaults: Keys) -> Keys:
        """Return the keys, without those that `complete` would fill in."""
        usual = {"seats": 2, "rowers": self.kinds, "unless": [], "where": "banks"}

        def short(mapping: Keys) -> Keys:
            return {key: value for key, value in mapping.items() if usual.get(key) != value}

        boat = self.keys["boat"] if "boat" in defaults else short(self.keys["boat"])
        keys = self.keys | {"boat": boat, "unsafe": [short(rule) for rule in self.keys["unsafe"]]}
        return {key: value for key, value in keys.items() if value or key in defaults}

    def meaning(self, action: Any) -> Any:
        names = (action,) if isinstance(action, str) else action
        is_load = isinstance(names, (tuple, frozenset)) and all(name in self.kinds for name in names)
        return tuple(sorted(names, key=self.kinds.index)) if is_load else action

    def aim(self, state: State, action: Any) -> tuple[Place, ...]:
        if not isinstance(action, tuple) or not all(name in self.kinds for name in action):
            return ()
        return (tuple(map(sub if state[-1] else add, state, [*map(action.count, self.kinds), 1])),)

    def has_the_fastest(self, names: Sequence[str]) -> bool:
        return min(self.times.values()) in map(self.times.get, names)

    def read(self, answer: object, form: str) -> Route:
        return Route(answers.read(answer, form, self.kinds, self.goal))

    def write(self, places: Sequence[Place], form: str) -> list[Any]:
        return answers.write(places, form, self.kinds, self.goal)

    def as_input(self) -> str:
        boat, rules = self.keys["boat"], self.keys["unsafe"]
        lines = [[len(self.kinds), self.seats, boat.get("max_weight", 0), len(rules)]]
        lines += [
            [n, int(k in boat["rowers"]), self.weights[k], self.times[k]]
            for k, n in self.keys["travellers"].items()
        ]
        for rule in rules:
            flags = [int(kind in rule[key]) for key in RULE_LISTS if key in rule for kind in self.kinds]
            lines.append([1 if "together" in rule else 2, int(rule["where"] == "everywhere"), *flags])
        return "".join(" ".join(map(exact, line)) + "\n" for line in lines)

    def read_line(self, line: str, form: str) -> list[Any] | None:
        return answers.read_line(line, form, self.kinds)

    def name(self, place: Place, form: str) -> str:
        return str(self.write([place], form)[0] if form == "remaining" else place)

    def why_not(self, state: State, target: Place, form: str) -> Objection:
        side = ("near", "far")[state[-1]]
        if target[-1] != 1 - state[-1]:
            return Objection("boat stays", f"does not take the boat from the {side} bank to the other")
        load = load_between(state, target)
        for kind, aboard, waiting in zip(self.kinds, load, self.banks(state)[state[-1]], strict=True):
            if aboard < 0:
                return Objection(
                    "other bank", f"moves {kind} against the boat, which leaves from the {side} bank"
                )
            if aboard > waiting == 0:
                return Objection(
                    "other bank", f"takes {kind} from the {side} bank, but {kind} is on the other bank"
                )
            if aboard > waiting:
                return Objection(
                    "other bank", f"takes {aboard}×{kind} from the {side} bank, which has only {waiting}"
                )
        if objection := self.boat_objection(load):
            return objection
        near, far = map(self.danger, self.banks(target))
        return Objection("unsafe bank", f"leaves {near or far} on the {'near' if near else 'far'} bank")

    def draw(self, drawing: Drawing, room: Room) -> list[Line]:
        return picture.draw(self.keys["travellers"], self.times, drawing, room)

    def shortfall(self, state: State, form: str) -> str:
        return f"ends with {self.who(self.banks(state)[0])} still on the near bank"


def _groups(available: Group, most: int) -> Iterator[Group]:
    """Yield every choice of up to `most` travellers."""
    if not available or not most:
        yield (0,) * len(available)
        return
    for count in range(min(available[0], most), -1, -1):
        for rest in _groups(available[1:], most - count):
            yield (count, *rest)


def _present(group: Group) -> int:
    """Return one bit for each kind that is present, to rule most loads out with a single test."""
    return sum(1 << index for index, count in enumerate(group) if count)
