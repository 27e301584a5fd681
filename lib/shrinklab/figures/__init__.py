"""The course's figures, one module a notebook: `maths` drawn through `live`."""
