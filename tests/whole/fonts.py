from kith.errors import InvalidArgumentError
from kith.groups.pages import fonts


def has_chinese_font():
    try:
        fonts.find("群", None, 12)
    except InvalidArgumentError:
        return False
    return True
