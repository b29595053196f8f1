"""A slow solver for circuits with free-standing devices, which shares no method with ortis.

It solves the nodal equations anew for each state of the devices. A step in which that state changes is cut
into short backward-Euler steps. In each, diodes are flipped until all agree with their voltage and current.
"""

from collections import namedtuple

import numpy as np

Part = namedtuple("Part", "kind label values nodes")
DEVICES = ("Diode", "Switch", "Transistor")
STORES = ("Inductor", "Capacitor")
LEAK = 1e-9  # S, of an open device


class Implicit:
    """The unknowns are the node voltages and each part's current. The state is the stores' values, then 1."""

    def __init__(self, parts, step, substeps=64):
        self.parts, self.substep, self.substeps, self.known = parts, step / substeps, substeps, {}
        self.nodes = 1 + max(node for part in parts for node in part.nodes)
        self.stores = [part for part in parts if part.kind in STORES]
        self.devices = [part for part in parts if part.kind in DEVICES]

    def euler(self, mode, duration):
        """The next state, and for each device a number that is negative if it must flip, from the state."""
        size, count = self.nodes + len(self.parts), len(self.stores)
        unit, matrix, drive = np.eye(size), np.zeros((size, size)), np.zeros((size, count + 1))
        states, margins, constants = [], [], []
        for row, (kind, _, values, nodes) in enumerate(self.parts, self.nodes):
            across, current = unit[nodes[0]] - unit[nodes[1]], unit[row]
            if kind == "IdealTransformer":
                across = across - values[0] * (unit[nodes[2]] - unit[nodes[3]])
            matrix[:, row] += across
            ohms = values[-1] if kind in ("Resistor", "VoltageSource") else 0
            if kind == "VoltageSource":
                drive[row, -1] = values[0]
            elif kind in STORES:
                ohms = values[0] / duration if kind == "Inductor" else duration / values[0]
                drive[row, len(states)] = -ohms if kind == "Inductor" else 1
                states.append(current if kind == "Inductor" else across)
            elif kind in DEVICES:
                state, sign = mode[len(margins)], -1 if kind == "Transistor" else 1
                ohms = 1 / LEAK if state == "open" else values[0]
                drive[row, -1] = sign * values[1] if state == "diode" else 0
                blocks = state == "open" and kind != "Switch"
                margins.append(sign * (current * (state == "diode") - across * blocks))
                constants.append(values[1] if blocks else 0)
            matrix[row] += across - ohms * current
            matrix[row], drive[row] = matrix[row] / max(ohms, 1), drive[row] / max(ohms, 1)
        matrix[0] = unit[0]
        matrix += np.diag(~matrix.any(axis=1))  # nodes that nothing uses
        solution, one = np.linalg.solve(matrix, drive), np.eye(count + 1)[-1]
        margins = np.reshape(margins, (-1, size)) @ solution + np.outer(np.add(constants, 1e-7), one)
        return np.vstack([np.reshape(states, (-1, size)) @ solution, one]), margins

    def maps(self, mode):
        """Those of one substep, and then the map of a whole step, extrapolated to second order."""
        if mode not in self.known:
            short, margins = self.euler(mode, self.substep)
            half = self.euler(mode, self.substep / 2)[0]
            self.known[mode] = short, margins, np.linalg.matrix_power(2 * half @ half - short, self.substeps)
        return self.known[mode]

    def settle(self, mode, state):
        for _ in range(500):
            wrong = self.maps(mode)[1] @ state < 0
            if not wrong.any():
                return mode
            k = wrong.argmax()
            mode = (*mode[:k], "diode" if mode[k] == "open" else "open", *mode[k + 1 :])
        raise ArithmeticError("the diodes do not settle")

    def run(self, gates, steps):
        """Each store's current or voltage at the end of each step, by label."""
        state, rows, before = np.eye(len(self.stores) + 1)[-1], [], None
        closed = np.transpose([gates.get(f"{part.label}_sw", np.zeros(steps)) for part in self.devices])
        for now in closed.reshape(steps, -1).tolist():
            if edge := now != before:
                mode, before = self.settle(tuple("closed" if on else "open" for on in now), state), now
            _, margins, whole = self.maps(mode)
            if not edge and (margins @ state >= 0).all() and (margins @ whole @ state >= 0).all():
                state = whole @ state
            else:
                for _ in range(self.substeps):
                    mode = self.settle(mode, state)
                    state = self.maps(mode)[0] @ state
            rows.append(state)
        return {part.label: column for part, column in zip(self.stores, np.transpose(rows), strict=False)}
