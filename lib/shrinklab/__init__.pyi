from . import maths as maths
from . import live as live
