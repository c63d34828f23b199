"""A real window that shows pictures as it is told to on its standard input.

Each line is a JSON list of `[file, seconds]`. It answers with a line when they have been shown.
"""

import json
import sys
import time
import tkinter


def main(title):
    root = tkinter.Tk()
    root.title(title)
    root.geometry("+30+20")
    label = tkinter.Label(root, borderwidth=0, padx=0, pady=0, highlightthickness=0)
    label.pack()
    for line in sys.stdin:
        steps = json.loads(line)
        pictures = {file: tkinter.PhotoImage(file=file) for file, _ in steps}
        for file, seconds in steps:
            label.configure(image=pictures[file])
            label.image = pictures[file]
            root.update()
            # A round trip, so that the server has drawn it, and drawn it again once exposed.
            root.winfo_pointerxy()
            root.update()
            time.sleep(seconds)
        print("shown", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
