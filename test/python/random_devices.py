"""Random circuits of free-standing devices, and their error against the implicit solver.

Odd seeds give a tangle of devices and passive parts, and even ones legs on two buses, joined by inductors. No
gate looks at what another does, but within a leg, so many of them interrupt inductors or short capacitors.
"""

import math
import random

import numpy as np
from implicit import DEVICES, STORES, Implicit, Part

import ortis

STEP, STEPS = 1e-7, 1500
LEAST_RANGE = {"Inductor": 0.1, "Capacitor": 3}  # A and V, beside a source of 100 V


class Drawing:
    def __init__(self, seed):
        self.random, self.parts, self.lower_switches = random.Random(seed), [], set()
        self.last_node = self.random.randint(3, 8)
        self.add("VoltageSource", [100, self.value(0.01, 1)], 1, 0)
        (self.draw_tangle if seed % 2 else self.draw_legs)()
        if self.random.random() < 0.3:
            self.draw_secondary()
        self.gates = self.draw_gates()

    def value(self, low, high):
        return float(f"{math.exp(self.random.uniform(math.log(low), math.log(high))):.3g}")

    def new_node(self):
        self.last_node += 1
        return self.last_node

    def any_nodes(self):
        return self.random.sample(range(self.last_node + 1), 2)

    def add(self, kind, values, *nodes):
        self.parts.append(Part(kind, f"{kind[0].lower()}{len(self.parts)}", values, nodes))

    def add_device(self, *nodes):
        nodes = nodes[:: -1 if self.random.random() < 0.5 else 1]
        kind = self.random.choice(["Diode", "Diode", "Transistor", "Switch"])
        self.add(kind, [self.value(0.01, 0.2)] + [0.7] * (kind != "Switch"), *nodes)

    def add_passive(self, *nodes, kind=None):
        kind = kind or self.random.choice(3 * ["Inductor"] + 2 * ["Capacitor"] + ["Resistor"])
        if kind == "Resistor":
            self.add(kind, [self.value(1, 100) if self.random.random() < 0.8 else 1e5], *nodes)
        else:
            self.add(kind, [self.value(2e-5, 5e-4) if kind == "Inductor" else self.value(1e-6, 5e-5)], *nodes)

    def draw_tangle(self):
        for node in range(2, self.last_node + 1):
            (self.add_device if self.random.random() < 0.4 else self.add_passive)(
                node, self.random.randrange(node)
            )
        for _ in range(self.random.randint(2, self.last_node + 2)):
            (self.add_device if self.random.random() < 0.55 else self.add_passive)(*self.any_nodes())

    def draw_legs(self):
        farads, rail = self.value(1e-6, 5e-5), 3 if self.random.random() < 0.5 else 0
        self.add("Capacitor", [farads], 2, rail)
        self.add("Resistor", [self.value(10, 100)], 2, rail)
        if not rail:
            self.add("Resistor", [10], 3, 0)
        self.last_node, middles = 3, []
        for k in range(self.random.randint(3, 5)):
            top, bottom = (1, 0) if k == 0 or (k > 1 and self.random.random() < 0.4) else (2, rail)
            middles.append(middle := self.new_node())
            if top == 1 or self.random.random() < 0.4:
                self.add("Transistor", [0.03, 0.7], top, middle)
                self.add("Transistor", [0.03, 0.7], middle, bottom)
                self.lower_switches.add(self.parts[-1].label)
            else:
                self.add("Diode", [0.02, 0.7], middle, top)
                self.add("Diode", [0.02, 0.7], bottom, middle)
        for k in range(1, len(middles)):
            near, far = middles[k], self.random.choice(middles[:k])
            if self.random.random() < 0.4:
                self.add_passive(near, near := self.new_node())
            self.add_passive(near, far, kind="Inductor")
        for _ in range(self.random.randint(0, 2)):
            (self.add_passive if self.random.random() < 0.8 else self.add_device)(*self.any_nodes())

    def draw_secondary(self):
        primary, winding, output = self.any_nodes(), self.new_node(), self.new_node()
        self.add("IdealTransformer", [self.random.choice([0.5, 2, 3])], *primary, winding, 0)
        self.add_device(winding, output)
        self.add_passive(output, 0)
        self.add("Resistor", [20], output, 0)

    def draw_gates(self):
        """A leg's lower switch is on while the upper one is off, less three steps of dead time."""
        gates, k = {}, np.arange(STEPS)
        period = delay = width = 0
        for part in self.parts:
            if part.label in self.lower_switches:
                gates[f"{part.label}_sw"] = (k - delay - width - 3) % period < period - width - 6
            elif part.kind in ("Switch", "Transistor"):
                period = self.random.choice([200, 300, 500])
                delay, width = self.random.randrange(period), int(period * self.random.uniform(0.2, 0.7))
                gates[f"{part.label}_sw"] = (k - delay) % period < width
        return gates

    def is_dynamic(self):
        return all(any(part.kind in kinds for part in self.parts) for kinds in (STORES, DEVICES))


def compiled(parts, step=STEP):
    circuit = ortis.Circuit()
    for part in parts:
        circuit.add(part.kind, part.label, part.nodes, *part.values)
    return circuit.compile(step)


def score(parts, gates, division=1):
    """The worst RMS error of a current or voltage over its range, and whether the flag rose."""
    solver = compiled(parts, STEP / division)
    inputs = {name: np.repeat(bits, division) for name, bits in gates.items()}
    got = solver.run(STEPS * division, inputs=inputs, every=division, engine="interpreter")
    right, errors = Implicit(parts, STEP).run(gates, STEPS), []
    for kind, label, _, nodes in parts:
        if kind in STORES:
            p, n = (got[f"v_{node}"] if node else 0 for node in nodes)
            ours = got[f"{label}_l_current"] if kind == "Inductor" else p - n
            extent = max(np.ptp(right[label]), abs(right[label]).max(), LEAST_RANGE[kind])
            errors.append(np.sqrt(np.mean((ours - right[label]) ** 2)) / extent)
    flagged = any(port.name == "devices_unsettled" and got[port.name][-1] for port in solver.outputs)
    return max(errors), flagged
