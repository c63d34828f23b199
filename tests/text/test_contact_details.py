import pytest

from kith.text.contact_details import mask


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("电话13800138000，谢谢", "电话[phone]，谢谢"),
        ("138 0013 8000 或 139-0013-9000", "[phone] 或 [phone]"),
        ("13800138000 13900139000", "[phone] [phone]"),
        ("tel13800138000", "tel[phone]"),
        ("１３８００１３８０００", "[phone]"),
        ("幺三八零零幺三八零零零", "[phone]"),
        ("座机0571-88886666", "座机[phone]"),
        ("call +44 7700 900123.", "call [phone]."),
        ("(202) 555-0142 or 202.555.0143", "[phone] or [phone]"),
        ("06.12.34.56.78", "[phone]"),
        ("2025-03-14 13800138000", "2025-03-14 [phone]"),
        ("身份证11010519491231002X。", "身份证[id number]。"),
        ("110105 19491231 002x", "[id number]"),
        ("SSN 078-05-1120, A123456789", "SSN [id number], [id number]"),
        ("card 4111 1111 1111 1111 exp 12/27", "card [card] exp 12/27"),
        ("卡号6222021234567890123", "卡号[card]"),
        ("3782 822463 10005", "[card]"),
        ("use sk-" + "a1B2" * 8 + " now", "use [key] now"),
        ("密钥是AKIA" + "A1" * 8, "密钥是[key]"),
        ("-----BEGIN PRIVATE KEY-----\nabc\n-----END PRIVATE KEY----- ok", "[key] ok"),
        ("wifi password: hunter22", "wifi password: [key]"),
        ("password: correcthorse", "password: [key]"),
        ("身份证110105491231002", "身份证[id number]"),
        ("门锁密码是883921哦", "门锁密码是[key]哦"),
    ],
)
def test_numbers_and_keys_are_masked_however_they_are_written(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "预算200000，面积118.5平",
        "2025-03-14 09:30, 14.03.2025, 03-04-2025 10",
        "version 3.11.7 on 192.168.100.200",
        "£1,250,000.00",
        "订单号 20250314000123",
        "the password is wrong again",
        "三四五个人，一二三",
        "ask-me-anything-about-the-weather-today",
        "write to ida@example.org",
    ],
)
def test_ordinary_figures_are_left_alone(text):
    assert mask(text) == text
