"""Made-up things for applications to show: people, files, figures, prose and code."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random


def _list(text: str) -> list[str]:
    return [entry.replace("_", " ") for entry in text.split()]


_GIVEN = _list(
    "Ana Björn Chloé David Elena Farid Grace Hiro Inès Jamal Karin Luis Maya Noah Olga Priya Quinn René Sofía Tom Uma "
    "Victor Wei Ximena Yusuf Zoë Alice Ben Carla Dmitri Emma François Ivy Jack Kofi Lena Mark Nina Oscar João"
)
_FAMILY = _list(
    "Adams Müller Chen Dubois Evans Fischer García Haddad Ito Jensen Kowalski López Murphy Nguyen O'Brien Patel Quist "
    "Rossi Smith Tanaka Usman Vega Walker Young Zhang Åberg Brown Núñez Kim Lefèvre Okafor Silva Wright Schröder"
)
_CITIES = _list(
    "London Zürich São_Paulo Tokyo New_York Málaga Oslo Nairobi Sydney Montréal Berlin Lima Cairo Dublin Köln Seoul "
    "Austin Lisbon Mumbai Vienna Quebec Reykjavík Chicago Paris"
)
_TOPICS = _list(
    "budget roadmap report agenda notes summary forecast proposal backup invoice schedule survey design contract sales "
    "inventory payroll holiday draft release minutes research expenses launch training audit travel photos recipes"
)
_QUALITIES = _list("Wireless Leather Organic Compact Classic Steel Blue Vintage Smart Wool Mini Bamboo Travel Ceramic")
_GOODS = _list("Mouse Wallet Coffee Lamp Backpack Kettle Jacket Watch Speaker Chair Notebook Mug Camera Sneakers Tent")
_SUBJECTS = _list(
    "The_team We Our_customers Each_member You This_chapter The_committee Nobody Most_readers A_quick_look The_café "
    "Every_project The_new_version It They Visitors The_author Both_offices"
)
_VERBS = _list(
    "will_review has_approved should_explain can_improve quickly_found described may_require never_changed discussed "
    "must_include expects just_finished is_preparing compared measured recommends"
)
_OBJECTS = _list(
    "the_quarterly_figures a_simpler_approach several_options the_first_results its_own_history these_questions "
    "a_naïve_estimate the_remaining_work all_major_risks another_example 12%_of_the_total the_next_steps (see_below)"
)
_ENDINGS = _list(
    "before_Friday in_more_detail without_delay for_the_board during_the_workshop as_agreed by_next_spring last_year "
    "across_the_region when_possible at_no_extra_cost since_2019 and_nothing_else"
)
_MONTHS = _list("January February March April May June July August September October November December")
_EXTENSIONS = _list("pdf txt docx xlsx png jpg csv zip odt md py mp3 json html tar.gz svg")
_CODE = (
    "def {a}_{b}(self, {c}=None):|return {a}[{n}] + len({b})|import {a}|for {a} in range({n}):|}}|else:|"
    'if ({a} != null && {b} > {n}) {{|const {a} = await {b}.get("{c}");|# TODO: check the {a}|// keep {a} and {b}|'
    '<div class="{a}">{b}</div>|{a}.{b} = {n};|print(f"{a}: {{{b}}}")|$ ls -la ~/{a}/{b}|#include <{a}.h>|'
    "SELECT * FROM {a} WHERE id = {n};|{a}_{b}: true|int {a} = {b} * 0.{n};"
)
_CHINESE = _list(
    "文件 编辑 视图 插入 格式 工具 窗口 帮助 新建 打开 保存 另存为 打印 关闭 退出 撤销 重做 剪切 复制 粘贴 删除 "
    "全选 查找 替换 设置 选项 确定 取消 应用 搜索 首页 登录 注册 用户名 密码 邮箱 下载 上传 分享 收藏 历史记录 "
    "书签 刷新 返回 下一步 字体 段落 样式 表格 图片 页面 布局 数据 名称 大小 类型 修改日期 桌面 文档 音乐 视频 "
    "回收站 网络 购物车 订单 消息 通知 我的 更多 属性 高级 常规 显示 隐藏 颜色 语言 新闻 地图 幻灯片 工作表"
)
STATUSES = _list("Active Pending Paid Overdue Draft Shipped Failed New Approved Closed In_progress On_hold")


def person(rng: Random) -> str:
    return f"{rng.choice(_GIVEN)} {rng.choice(_FAMILY)}"


def city(rng: Random) -> str:
    return rng.choice(_CITIES)


def topic(rng: Random) -> str:
    return rng.choice(_TOPICS)


def title(rng: Random) -> str:
    ending = rng.choice((topic(rng), topic(rng).title(), rng.randint(2018, 2030), f"Q{rng.randint(1, 4)}"))
    return f"{topic(rng).title()} {ending}"


def product(rng: Random) -> str:
    return f"{rng.choice(_QUALITIES)} {rng.choice(_GOODS)}"


def file_name(rng: Random) -> str:
    stem = rng.choice((topic(rng), title(rng).replace(" ", rng.choice("_- ")), f"IMG_{rng.randint(1, 9999):04}"))
    return f"{stem}.{rng.choice(_EXTENSIONS)}"


def email(rng: Random) -> str:
    return f"{rng.choice([name for name in _GIVEN if name.isascii()]).lower()}@example.org"


def address(rng: Random) -> str:
    return f"{rng.choice(('https://', 'https://www.', ''))}example.org/{topic(rng)}{rng.choice(('', '/', '?id=42'))}"


def price(rng: Random) -> str:
    return f"{rng.choice('$$$€£')}{rng.uniform(1, 10 ** rng.randint(1, 4)):,.{rng.choice((0, 2, 2))}f}"


def number(rng: Random) -> str:
    value = rng.uniform(0, 10 ** rng.randint(1, 4))
    return rng.choice(("{:.0f}", "{:.0f}", "{:,.0f}", "{:.2f}", "{:.1f}", "-{:.0f}")).format(value)


def measure(rng: Random) -> str:
    return f"{rng.randint(0, rng.choice((9, 120)))}{rng.choice(('', '', '%', ' pt', ' px', '.00 cm', '.5″', '°'))}"


def file_size(rng: Random) -> str:
    return f"{rng.uniform(1, 900):.{rng.randint(0, 1)}f} {rng.choice(('kB', 'KB', 'MB', 'KiB', 'GB', 'bytes'))}"


def clock(rng: Random) -> str:
    return f"{rng.randint(1, 12)}:{rng.randint(0, 59):02}{rng.choice(('', '', ' AM', ' PM'))}"


def date(rng: Random) -> str:
    year, month, day = rng.randint(2015, 2030), rng.randint(1, 12), rng.randint(1, 28)
    name = _MONTHS[month - 1]
    return rng.choice(
        (f"{year}-{month:02}-{day:02}", f"{month}/{day}/{year}", f"{name[:3]} {day}, {year}", f"{day} {name}")
    )


def status_line(rng: Random) -> str:
    lines = "Ln {0}, Col {1}|Page {0} of {1}|{1} words, {0}2 characters|UTF-8|English (USA)|{1}0%|{0} items|Ready|INS"
    return rng.choice(lines.split("|")).format(rng.randint(1, 9), rng.randint(9, 40))


def shortcut(rng: Random) -> str:
    key = rng.choice("ABCDEFGHIJKLMNOPQRSTUVWXYZ01+-,")
    return rng.choice((f"Ctrl+{key}", f"Ctrl+{key}", f"Shift+Ctrl+{key}", f"Alt+{key}", f"F{rng.randint(1, 12)}"))


def sentence(rng: Random, mention: str | None = None) -> str:
    middle = f"use {mention} for" if mention else rng.choice(_VERBS)
    return f"{rng.choice(_SUBJECTS)} {middle} {rng.choice(_OBJECTS)} {rng.choice(_ENDINGS)}{rng.choice('.....?!;')}"


def code_line(rng: Random) -> str:
    return rng.choice(_CODE.split("|")).format(a=topic(rng), b=topic(rng), c=topic(rng), n=rng.randint(0, 99))


def chinese(rng: Random, like: str) -> str:
    """Interface words that take about as much room as `like`."""
    return "".join(rng.choices(_CHINESE, k=max(1, len(like) // 6)))


def value_for(rng: Random, label: str) -> str:
    """Something that a field with this label might hold."""
    makers = {"mail": email, "name": person, "date": date, "city": city, "url": address, "price": price, "file": title}
    makers |= {"size": measure, "width": measure, "time": clock, "password": lambda rng: "•" * rng.randint(5, 12)}
    fitting = [make for word, make in makers.items() if word in label.lower()]
    return rng.choice(fitting or [title, topic, number, measure, city])(rng)


@dataclass(frozen=True, slots=True)
class Records:
    """A kind of thing that lists and tables hold."""

    noun: str
    name: Callable[[Random], str]
    columns: Mapping[str, Callable[[Random], str]]
    requests: tuple[str, ...]
    """Ways to ask for one, with {} for its name."""


def _numbered(noun: str, pattern: str) -> Records:
    columns = {"Customer": person, "Date": date, "Total": price, "City": city, "Qty": number}
    return Records(noun, lambda rng: pattern.format(rng.randint(10, 79)), columns, ("open {}", "show {}", "go to {}"))


PEOPLE = Records(
    "user",
    person,
    {"Email": email, "Office": city, "Joined": date, "Salary": price},
    ("open {}'s profile", "select {}", "the contact {}", "view {}"),
)
FILES = Records(
    "file",
    file_name,
    {"Size": file_size, "Modified": date, "Owner": person},
    ("open {}", "select the file {}", "the {} file", "double-click {}", "open the file named {}"),
)
PRODUCTS = Records(
    "product",
    product,
    {"Price": price, "Stock": number, "Added": date, "Warehouse": city},
    ("view the {}", "open the {} page", "look at the {}"),
)
PROJECTS = Records("project", title, {"Lead": person, "Due": date, "Cost": price}, ("open {}", "the {} project"))
FOLDERS = Records("folder", lambda rng: topic(rng).title(), {}, ("open the {} folder", "go to {}", "the {} folder"))
SHEETS = Records("sheet", FOLDERS.name, {}, ("go to the {} sheet", "switch to {}", "the {} worksheet"))
DOCUMENTS = Records("tab", file_name, {}, ("switch to {}", "the {} tab", "go to the {} tab"))
PAGES = Records("tab", title, {}, DOCUMENTS.requests)
MESSAGES = Records("message", person, {}, ("open the message from {}", "read what {} wrote", "the mail from {}"))
TABLES = (
    *(PEOPLE, PEOPLE, FILES, PRODUCTS, PROJECTS),
    *(_numbered("invoice", "Invoice {}"), _numbered("order", "Order #10{}"), _numbered("ticket", "TCK-2{}")),
)


def names(rng: Random, records: Records, count: int) -> list[str]:
    """Up to `count` names, all different."""
    return list(dict.fromkeys(records.name(rng) for _ in range(2 * count)))[:count]
