"""Small fictional PDFs, written operator by operator so that a test controls the order in which text is drawn."""

import zlib

import pypdfium2 as pdfium

FONTS = "/Font <</R <</Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding>> /B <</Subtype /Type1 "
FONTS += "/BaseFont /Helvetica-Bold>> /L <</Subtype /Type1 /BaseFont /Helvetica /Encoding <</Differences [1 /fi]>>>> >>"


def text(x, y, words, font="R", size=10):
    """Words drawn `y` points below the top of the page."""
    return f"BT /{font} {size} Tf {x} {792 - y} Td <{words.encode('cp1252').hex()}> Tj ET\n"


def lines(*texts, x=72, y=72, pitch=24, **style):
    return "".join(text(x, y + pitch * n, words, **style) for n, words in enumerate(texts))


def table(*rows, y=200, by_column=False):
    cells = [(row, column, cell) for row, cells in enumerate(rows) for column, cell in enumerate(cells) if cell]
    ordered = sorted(cells, key=lambda cell: cell[1]) if by_column else cells
    return "".join(text((72, 340, 440)[column], y + 16 * row, cell) for row, column, cell in ordered)


def scan(drawing, over=""):
    """A page that is only a picture of the drawing, with anything else drawn `over` it."""
    with pdfium.PdfDocument(pdf(drawing)) as document:
        picture = document[0].render(scale=200 / 72, grayscale=True)
        pixels, size = zlib.compress(picture.to_numpy().tobytes()).hex(), f"/W {picture.width} /H {picture.height}"
    return f"q 612 0 0 792 0 0 cm BI {size} /CS /G /BPC 8 /F [/AHx /Fl] ID {pixels}> EI Q\n{over}"


def pdf(*pages, catalog="", trailer=""):
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [f"<</Type /Catalog /Pages 2 0 R {catalog}>>", f"<</Type /Pages /Kids [{kids}] /Count {len(pages)}>>"]
    fonts = FONTS.replace("/Subtype", "/Type /Font /Subtype")
    for n, page in enumerate(pages):
        objects += [
            f"<</Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources <<{fonts}>> /Contents {4 + 2 * n} 0 R>>",
            f"<</Length {len(page)}>>\nstream\n{page}\nendstream",
        ]
    body, offsets = "%PDF-1.7\n", ""
    for number, content in enumerate(objects, 1):
        offsets += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    index = f"xref\n0 {size}\n0000000000 65535 f \n{offsets}trailer\n<</Size {size} /Root 1 0 R {trailer}>>\n"
    return f"{body}{index}startxref\n{len(body)}\n%%EOF\n".encode()
