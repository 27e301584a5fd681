from . import maths as maths
