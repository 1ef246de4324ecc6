"""Small PDF, Word and MHTML files."""

import zlib
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

FONTS = {"plain": "Helvetica", "bold": "Helvetica-Bold", "mono": "Courier"}
WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


def text(words, x, y, size=10, font="plain"):
    """`y` is from the top of a page of 600 by 800 points."""
    escaped = words.replace("(", r"\(").replace(")", r"\)")
    return f"BT /{font} {size} Tf {x} {800 - y} Td ({escaped}) Tj ET\n"


def lines(block, x=72, y=100, **style):
    return "".join(text(line, x, y + 12 * n, **style) for n, line in enumerate(block.split("\n")))


def pdf(*pages, info="", bookmarks=(), page_extra="", trailer="", padding=0):
    """A bookmark is a title and a page's index."""
    fonts = "".join(
        f"/{key} <</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>"
        for key, name in FONTS.items()
    )
    first_mark = 5 + 2 * len(pages)
    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R/Outlines 3 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids [{kids}]/Resources <</Font <<{fonts}>>>>>>",
        f"<</First {first_mark} 0 R>>" if bookmarks else "<<>>",
        f"<<{info}>>",
    ]
    for number, page in enumerate(pages):
        stream = zlib.compress(page.encode("cp1252")).decode("latin-1")
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox [0 0 600 800]"
            f"/Contents {6 + 2 * number} 0 R{page_extra}>>",
            f"<</Filter/FlateDecode/Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    for number, (title, page) in enumerate(bookmarks, first_mark + 1):
        following = f"/Next {number} 0 R" if number < first_mark + len(bookmarks) else ""
        objects.append(f"<</Title ({title})/Dest [{5 + 2 * page} 0 R/Fit]{following}>>")
    parts, table = [f"%PDF-1.4\n%{'x' * padding}\n"], ["0000000000 65535 f \n"]
    size = len(parts[0])
    for number, each in enumerate(objects, 1):
        table.append(f"{size:010} 00000 n \n")
        parts.append(f"{number} 0 obj\n{each}\nendobj\n")
        size += len(parts[-1])
    end = f"trailer\n<</Size {len(table)}/Root 1 0 R/Info 4 0 R{trailer}>>\n"
    end += f"startxref\n{size}\n%%EOF\n"
    return "".join([*parts, f"xref\n0 {len(table)}\n", *table, end]).encode("latin-1")


def tide_pdf(sentence="High water is at six.", **options):
    return pdf(text("Tide tables", 72, 100, 20) + text(sentence, 72, 140), **options)


def paragraph(words, style=None):
    named = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{named}<w:r><w:t>{words}</w:t></w:r></w:p>"


def docx(*paragraphs, core=""):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="{name}"><w:name w:val="{name}"/></w:style>'
        for name in ("Title", "heading 1", "heading 2", "Code")
    )
    body = "".join(paragraphs)
    members = {
        "[Content_Types].xml": '<Types xmlns="urn:types"/>',
        "word/document.xml": f"<w:document {space}><w:body>{body}</w:body></w:document>",
        "word/styles.xml": f"<w:styles {space}>{styles}</w:styles>",
        "docProps/core.xml": f'<core xmlns="urn:core">{core}</core>',
    }
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def mhtml(markup):
    return (
        "From: <Saved by a browser>\r\nMIME-Version: 1.0\r\n"
        'Content-Type: multipart/related;\r\n\tboundary="part"\r\n\r\n'
        "--part\r\nContent-Type: text/html; charset=utf-8\r\n"
        f"Content-Location: https://example.com/tides/\r\n\r\n{markup}\r\n--part--\r\n"
    ).encode()
