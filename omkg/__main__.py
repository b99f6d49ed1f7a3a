"""python -m omkg"""

from omkg.cli import main

if __name__ == "__main__":
    main(prog_name="omkg")
