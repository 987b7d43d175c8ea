"""Makes gdb print a weft::Entity as Weft's messages do: its slot and generation, as in 3v1.

Load it with `source weft_gdb.py`, at the prompt or in .gdbinit.
"""

import gdb
import gdb.printing


class EntityPrinter:
    def __init__(self, value: gdb.Value) -> None:
        self._bits = int(value["bits_"])

    def to_string(self) -> str:
        if self._bits == 0:
            return "null"
        return f"{self._bits & 0xFFFFFFFF}v{self._bits >> 32}"


printers = gdb.printing.RegexpCollectionPrettyPrinter("weft")
printers.add_printer("Entity", "^weft::Entity$", EntityPrinter)
gdb.printing.register_pretty_printer(None, printers, replace=True)
