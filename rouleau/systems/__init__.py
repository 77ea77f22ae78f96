"""What each game adds to the application, in a folder named after its rule system.

    sheet.html    its character sheet, and its hints for forms (see `rouleau.web.themes`)
    style.css     its colours, and the styles of its sheet and dice
    demo.yaml     the script of its sample campaign

Each file is optional: a rule system with no folder gets generic pages and no demo.
"""

from pathlib import Path
from typing import Final

SYSTEMS_FOLDER: Final = Path(__file__).parent
