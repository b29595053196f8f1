"""Families of circuits to time, of any size, each with a stimulus.

A circuit is named FAMILY[:SIZE[:SEED]]. A seed above 0 scatters the values, and a `~` at the end also
renames everything and shuffles the lines: `ring:8` is the shipboard system, and `ring:40:1~` a microgrid.
"""

import dataclasses
import random
import re
from pathlib import Path

TIME_STEP = 50e-9
BRIDGE = "BridgeConverter3LegIdealSwitches"
MMC = "ModularMultilevelConverter_HalfBridgeModules"


@dataclasses.dataclass
class Part:
    kind: str
    label: str
    values: list
    nodes: list

    def line(self):
        values = [TIME_STEP] * (self.kind in ("Capacitor", "Inductor", BRIDGE, MMC)) + self.values
        return f"{self.kind} {self.label} ({', '.join(map(repr, values))}) {{{str(self.nodes)[1:-1]}}}\n"


class Circuit:
    """Parts between numbered nodes. `inputs` maps (label, signal) to C over test/cases/waveforms.h."""

    def __init__(self, name, seed):
        self.name, self.parts, self.inputs, self.node_count = name, [], {}, 0
        self.random, self.spread = random.Random(seed), 1.6 if seed else 1

    def nodes(self, count):
        self.node_count += count
        return list(range(self.node_count - count + 1, self.node_count + 1))

    def near(self, value):
        return float(f"{value * self.spread ** self.random.uniform(-1, 1):.4g}")

    def add(self, kind, nodes, *values):
        label = f"{re.sub('[^A-Z]', '', kind).lower()}{len(self.parts)}"
        self.parts.append(Part(kind, label, list(values), list(nodes)))
        return label

    def shuffle(self):
        numbers = [0, *self.random.sample(range(1, self.node_count + 1), self.node_count)]
        self.random.shuffle(self.parts)
        labels = {part.label: f"x{k}" for k, part in enumerate(self.parts)}
        for part in self.parts:
            part.label, part.nodes = (labels[part.label], [numbers[node] for node in part.nodes])
        self.inputs = {(labels[label], signal): value for (label, signal), value in self.inputs.items()}

    def stimulus(self):
        return {f"{label}_{signal}": value for (label, signal), value in self.inputs.items()}

    def write(self, folder):
        path = Path(folder) / f"{self.name}.netlist"
        path.write_text(f"#name {self.name}\n" + "".join(part.line() for part in self.parts))
        return path


def add_supply(c, volts, ohms):
    pos, neg = c.nodes(2)
    c.add("VoltageSource", [pos, 0], volts, ohms)
    c.add("VoltageSource", [0, neg], volts, ohms)
    return pos, neg


def add_bridge(c, bus, ohms, gates):
    phases = c.nodes(3)
    label = c.add(BRIDGE, [bus[0], 0, bus[1], *phases], c.near(1e-3), c.near(1e-4), ohms)
    c.inputs |= {(label, f"sw_ctrl[{leg}]"): gate for leg, gate in enumerate(gates)} | {(label, "sw_en"): "1"}
    return phases


def add_generator(c):
    delay = c.random.randrange(200)
    gates = [f"pulse(k, 200, {width}, {delay})" for width in (160, 40, 100)]
    pos, neg, spare = add_bridge(c, add_supply(c, 10e3, 1e-4), 1e-4, gates)
    c.add("Capacitor", [pos, 0], c.near(1e-4))
    c.add("Capacitor", [0, neg], c.near(1e-4))
    c.add("Resistor", [spare, 0], 1000)
    return pos, neg


def add_inverter(c, bus):
    phase, delay = c.random.random(), c.random.randrange(200)
    gates = [f"spwm(k, 200, 0.9, 10, {phase + leg / 3:.4f}, {delay})" for leg in range(3)]
    for node in add_bridge(c, bus, 0, gates):
        c.add("Capacitor", [node, 0], c.near(1e-6))
        c.add("Resistor", [node, 0], c.near(7))
    return bus


def add_wire(c, start, end):
    (middle,) = c.nodes(1)
    c.add("Inductor", [start, middle], c.near(1e-6))
    c.add("Resistor", [middle, end], c.near(0.01))


def add_cable(c, start, end):
    for pair in zip(start, end, strict=True):
        add_wire(c, *pair)


def add_drive(c):
    (node,) = c.nodes(1)
    c.inputs[c.add("FunctionalVoltageSource", [node, 0], 0.1), "v_in"] = "100 * wave(k + 1, 2000, 0)"
    return node


def inverter(c, size=1):
    """SIZE inverters with LC filters, on one supply."""
    bus = add_supply(c, 6000, 0.05)
    for _ in range(size):
        add_inverter(c, bus)


def ring(c, size=8):
    """SIZE converters on a DC ring: two generators opposite each other, and inverters between them."""
    first, second = add_generator(c), add_generator(c)
    for count in ((size - 1) // 2, (size - 2) // 2):
        bus = first
        for _ in range(count):
            following = c.nodes(2)
            add_cable(c, bus, following)
            bus = add_inverter(c, following)
        add_cable(c, bus, second)


def star(c, size=20):
    """A generator, and SIZE - 1 inverters on a cable each from its bus."""
    hub = add_generator(c)
    for _ in range(size - 1):
        add_cable(c, hub, add_inverter(c, c.nodes(2)))


def grid(c, size=20):
    """SIZE converters of both kinds, on a random tree of cables with a few more across it."""
    buses = [add_generator(c)]
    for _ in range(size - 1):
        bus = add_generator(c) if c.random.random() < 0.2 else add_inverter(c, c.nodes(2))
        for other in c.random.sample(buses[-6:], min(len(buses), c.random.choice((1, 1, 1, 2)))):
            add_cable(c, other, bus)
        buses.append(bus)


def ladder(c, size=250):
    """A cable of SIZE RLC sections, with 2 * SIZE + 1 nodes."""
    node = add_drive(c)
    for following in c.nodes(size):
        add_wire(c, node, following)
        c.add("Capacitor", [following, 0], c.near(1e-6))
        node = following
    c.add("Resistor", [node, 0], 1)


def mesh(c, size=64):
    """SIZE capacitors on a square grid of RL wires, a third of the crosswise ones missing."""
    drive, nodes, side = add_drive(c), c.nodes(size), round(size**0.5)
    add_wire(c, drive, nodes[0])
    for k, node in enumerate(nodes):
        c.add("Capacitor", [node, 0], c.near(1e-6))
        if c.random.random() < 0.3:
            c.add("Resistor", [node, 0], c.near(20))
        if k % side:
            add_wire(c, nodes[k - 1], node)
        if k >= side and (k % side == 0 or c.random.random() < 2 / 3):
            add_wire(c, nodes[k - side], node)


def feeder(c, size=250):
    """A tree of SIZE cable sections that forks at random, with a load at each fork and end."""
    nodes = [add_drive(c)]
    for node in c.nodes(size):
        add_wire(c, c.random.choice(nodes[len(nodes) // 3 : len(nodes) // 2 + 1]), node)
        c.add("Capacitor", [node, 0], c.near(1e-6))
        c.add("Resistor", [node, 0], c.near(1000))
        nodes.append(node)


def mmc(c, size=20):
    """A three-phase MMC with SIZE modules an arm. Only the time to build it is measured."""
    phases = c.nodes(3)
    c.add(MMC, [*add_supply(c, 100 * size, 0.5), *phases], 1e4, 2e-3, 0.5, 4e-3, 200, size + 1)
    for node in phases:
        c.add("Resistor", [node, 0], c.near(20))


FAMILIES = {family.__name__: family for family in (inverter, ring, star, grid, ladder, mesh, feeder, mmc)}


def make(name):
    family, *numbers = name.rstrip("~").split(":")
    circuit = Circuit(family, int(numbers[1]) if len(numbers) > 1 else 0)
    FAMILIES[family](circuit, *map(int, numbers[:1]))
    if name.endswith("~"):
        circuit.shuffle()
    return circuit
