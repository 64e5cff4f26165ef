import pytest
from playwright.sync_api import expect
from plc.bundled.cards import card_name
from pymodbus.client import ModbusTcpClient

from tests.screens.player import PHONE, Player, call, read, write
from tests.support import wait_until

STACKING = ("--set", "allow_stacking=true")
WIN = "SA HK D5 C6 HQ S4 DJ"  # two hits make 20, and the dealer busts
LOSS = "S10 HK D7 C9"


@pytest.fixture(scope="module")
def controller(module_plc):
    return module_plc("blackjack", *STACKING, servers="modbus web")


@pytest.fixture
def table(controller):
    write(controller, {"bet": 0, "command.reset": True})
    return controller


@pytest.fixture
def player(page, table):
    return Player(page, table)


def test_a_win_with_the_cards_in_motion(page, table):
    player = Player(page, table, motion=True)
    player.stack(WIN)
    player.sees_moves()
    player.click("Start")
    player.sees_plaque("Place your bet")
    player.click("Add 100", "Add 25", "Add 25")
    expect(page.locator(".spot b")).to_have_text("150")
    player.sees_moves("deal")

    player.click("Deal")
    player.sees_cards("Your hand", "ace of spades", "5 of diamonds")
    player.sees_cards("Dealer's hand", "king of hearts", "face-down card")
    player.sees_values(player_points=16, dealer_points=10)
    player.sees_moves("hit", "stand")
    player.hears("You hold ace of spades, 5 of diamonds: 16 points")

    player.click("Hit")
    player.sees_cards("Your hand", "ace of spades", "5 of diamonds", "queen of hearts")
    player.click("Hit")
    player.sees_values(player_points=20)
    player.click("Stand")
    player.sees_plaque("You win 150", "The dealer busts with 26")
    player.sees_cards("Dealer's hand", "king of hearts", "6 of clubs", "jack of diamonds")
    player.sees_values(player_chips=1150, dealer_chips=850, rounds=1)
    player.sees_moves("clear")
    player.hears("You win 150")

    player.click("Next round")
    player.sees_cards("Your hand")
    player.sees_moves("deal")
    expect(page.locator(".plaque")).to_be_hidden()


@pytest.mark.parametrize(
    ("stack", "move", "title", "detail", "chips"),
    [
        (LOSS, "Stand", "You lose 25", "Your 17 against the dealer's 19", 975),
        (f"{LOSS} D8", "Hit", "You lose 25", "You bust with 25", 975),
        ("S10 HK D9 C9", "Stand", "A tie", "Your 19 against the dealer's 19", 1000),
    ],
)
def test_a_loss_and_a_tie(player, stack, move, title, detail, chips):
    player.stack(stack)
    player.click("Start", "Add 25", "Deal", move)
    player.sees_plaque(title, detail)
    player.sees_values(player_chips=chips, dealer_chips=2000 - chips)


@pytest.mark.parametrize(
    ("stack", "title", "chips"), [(LOSS, "Game over", 0), ("S10 HK DK C6 DJ", "You win the game", 2000)]
)
def test_the_end_of_a_game_and_a_new_one(player, stack, title, chips):
    player.stack(stack)
    player.click("Start", "Add 500", "Add 500")
    wait_until(lambda: read(player.controller, "bet") == 1000)
    player.click("Deal", "Stand")
    player.sees_plaque(title)
    player.sees_values(player_chips=chips)
    player.sees_moves()

    player.click("New game")
    player.sees_values(player_chips=1000, dealer_chips=1000, rounds=0)
    player.sees_moves("deal")
    player.click("Reset")
    player.sees_plaque("Take a seat")


def test_quick_clicks_on_chips_all_count(player):
    player.click("Start")
    expect(player.button("Add 5")).to_be_enabled()
    player.button("Add 5").evaluate("chip => { for (let n = 0; n < 7; n++) chip.click() }")
    expect(player.page.locator(".spot b")).to_have_text("35")


def test_the_controller_judges_the_bet(player):
    field = player.page.get_by_role("spinbutton", name="Bet")
    player.click("Start")
    field.fill("1001")
    field.press("Enter")
    player.sees_plaque("Lower your bet")
    player.sees_moves()

    field.fill("5000")
    field.press("Enter")
    expect(player.page.get_by_role("alert")).to_contain_text("2000")
    expect(field).to_have_value("1001")
    player.click("Clear bet")
    player.sees_plaque("Place your bet")


def test_a_round_by_keyboard(player):
    player.stack(WIN)
    for key, button in [("g", "Start"), ("4", "Add 100"), ("d", "Deal")]:
        expect(player.button(button)).to_be_enabled()
        player.page.keyboard.press(key)
    expect(player.button("Hit")).to_be_focused()  # handed on from Deal
    player.page.keyboard.press("Enter")
    player.hears("queen of hearts: 16 points")
    player.page.dispatch_event("body", "keydown", {"key": "р", "code": "KeyH"})  # a Russian layout
    player.hears("4 of spades: 20 points")
    expect(player.button("Hit")).to_be_focused()
    player.page.keyboard.press("Tab")
    player.page.keyboard.press("Space")
    player.sees_plaque("You win 100")
    player.page.keyboard.press("h")  # does not apply, so it is not sent
    player.page.keyboard.press("n")
    player.sees_moves("deal")
    assert read(player.controller, "refused") == 0


def test_the_longest_hand_fits_a_phone(player):
    player.page.set_viewport_size(PHONE)
    player.stack("SA HK DA C9 HA CA S2 D2 H2 C2 S3 D3 H3")
    player.click("Start", "Add 5", "Deal")
    for cards in range(3, 12):
        player.click("Hit")
        expect(player.page.locator("#player .card")).to_have_count(cards)
    player.sees_values(player_points=21)
    player.sees_everything()


def test_moves_made_over_modbus_appear(player):
    player.stack(LOSS)
    host, port = player.controller.modbus
    with ModbusTcpClient(host, port=port, timeout=30) as client:
        client.write_register(0, 1)
        client.write_register(1, 40)
        expect(player.page.get_by_role("spinbutton", name="Bet")).to_have_value("40")
        client.write_register(0, 3)
        player.sees_cards("Your hand", "10 of spades", "7 of diamonds")
        player.sees_moves("hit", "stand")
        client.write_coil(4, True)
    player.sees_plaque("You lose 40")


def test_stop_disables_every_button(player):
    call(player.controller, "/api/engineering/mode", {"mode": "stop"})
    try:
        expect(player.page.locator("#plc-banner")).to_contain_text("STOP")
        expect(player.page.locator("button:enabled:visible")).to_have_count(0)
    finally:
        call(player.controller, "/api/engineering/mode", {"mode": "run"})
    expect(player.button("Start")).to_be_enabled()


def test_a_lost_connection_is_obvious_and_mends_itself(page, run_plc):
    first = run_plc("blackjack", *STACKING, servers="web")
    player = Player(page, first)
    player.stack(LOSS)
    player.click("Start", "Add 5", "Deal")
    player.sees_moves("hit", "stand")

    first.stop()
    expect(page.get_by_text("No connection")).to_be_visible()
    expect(page.locator("button:enabled:visible")).to_have_count(0)
    expect(page.locator(".felt")).not_to_have_css("filter", "none")

    run_plc("blackjack", "--web", first.web.removeprefix("http://"), servers="")
    expect(page.locator("#plc-banner")).to_be_hidden()
    player.sees_cards("Your hand")  # the new controller has no round
    player.click("Start")
    player.sees_plaque("Place your bet")


def test_the_drawings_agree_with_the_controllers_codes(player):
    drawn = player.page.evaluate(
        """async () => {
          const { drawCard } = await import("/hmi/cards/cards.js");
          return Array.from({ length: 52 }, (_, index) => {
            const card = drawCard(index + 1);
            const parts = [...card.querySelectorAll("use")].map((use) => use.getAttribute("href"));
            return { parts, missing: parts.filter((id) => !document.querySelector(id)) };
          });
        }"""
    )
    for code, card in enumerate(drawn, 1):
        suit, rank = card_name(code)[0], card_name(code)[1:]
        pips = int(rank) if rank.isdigit() else 1 if rank == "A" else 2
        assert not card["missing"]
        assert card["parts"].count(f"#card-rank-{rank}") == 2
        assert card["parts"].count(f"#card-suit-{suit}") == pips + 2  # and one in each corner
