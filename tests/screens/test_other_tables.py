import json

from playwright.sync_api import expect

from tests.screens.examples import EXAMPLES, expand_examples
from tests.screens.player import PHONE, Player, read
from tests.support import wait_until
from tests.support.projects import processes_of


def test_thunderjack_on_three_seats(page, run_plc):
    controller = run_plc("thunderjack", "--set", "allow_stacking=true", "--watchdog=2m", servers="web")
    player = Player(page, controller, motion=True)
    player.stack("SA H8 D5 C6  SK D8 C6 HK  C3 SQ H10 DK DJ")
    player.click("Add 25")  # the middle seat is chosen at first
    scan = processes_of(controller)["scan"]
    scan.suspend()  # so that one seat's bet is still unanswered when the next is placed
    page.get_by_text("Seat 1", exact=True).click()
    player.click("Add 25", "Add 5")
    page.get_by_role("radio", name="Bet on seat 1").focus()
    page.keyboard.press("ArrowLeft")  # round to seat 3
    page.keyboard.press("4")
    scan.resume()
    player.hears("Your bets are 30, 25, 100")

    player.click("Deal")
    player.sees_cards("Seat 1", "ace of spades", "king of spades")
    player.sees_cards("Dealer's hand", "6 of clubs", "face-down card")
    player.sees_moves("hit", "stand", "double", "split", "surrender")
    player.click("Split")
    player.sees_cards("Seat 2", "8 of hearts", "3 of clubs", "8 of diamonds", "queen of spades")
    player.click("Hit")
    player.hears("10 of hearts: 21 points")
    player.click("Stand")
    player.hears("Seat 2's second hand is to play")
    player.click("Stand")
    player.hears("Seat 3 is to play")
    player.click("Double")

    player.sees_plaque("You win 340", "The dealer busts with 26")
    expect(page.locator(".result:visible")).to_have_text(["Thunderjack +90", "Win +25", "Win +25", "Win +200"])
    player.sees_values(purse=840, shoe=195)
    page.emulate_media(reduced_motion="reduce")
    player.sees_everything()
    player.click("Next round")
    player.sees_cards("Seat 2")
    player.sees_moves("deal")


def test_twentyone_from_the_deal_to_quitting(page, run_plc):
    page.set_viewport_size(PHONE)
    player = Player(page, run_plc("twentyone", "--set", "allow_stacking=true", servers="web"))
    player.stack("S8 S5 S6  S7 S3 S4")
    player.click("Deal")
    player.sees_cards("The pot card", "pot 8")
    player.sees_moves("narrow", "wide", "hold")
    player.click("Narrow 3–7")
    player.sees_values(player_total=13)
    player.click("Wide 1–11")
    player.sees_cards("Your cards", "narrow 5", "wide 6")
    player.click("Hold")
    player.sees_plaque("You win", "Your 19 against the dealer's 22")
    player.sees_cards("Dealer's cards", "narrow 7", "narrow 3", "wide 4")
    player.sees_everything()

    player.click("Quit")
    player.sees_plaque("Game over", "You leave with 11. Winnings: +1")
    player.click("New game")
    player.sees_values(credits=10)


def test_stackeddeck_with_an_example_and_a_picked_deck(page, run_plc):
    player = Player(page, run_plc("stackeddeck", servers="web"))
    player.sees_plaque("No deck yet")
    player.click("Load a deck")
    page.get_by_label("Start from").select_option("")
    player.click("ace of diamonds", "king of diamonds", "2 of diamonds", "9 of clubs", "Remove last")
    player.click("4 of diamonds", "6 of diamonds", "queen of hearts", "Load")
    player.sees_values(deck_size=6)

    player.click("Step")
    player.sees_plaque("Flush", "Hand 1")
    expect(page.locator(".executing b")).to_have_text(["Ran", "Skipped", "Ran", "Ran", "Ran"])
    flush = [f"{rank} of diamonds" for rank in ("ace", "king", 2, 4, 6)]
    player.sees_cards("The hand", *flush)
    player.sees_cards("Discard", *flush)
    player.sees_cards("Deck", "queen of hearts")
    player.sees_everything()
    player.click("Watch")
    player.sees_plaque("Halted")
    expect(player.button("Watch")).to_have_attribute("aria-pressed", "false")

    player.click("Load a deck")
    page.get_by_label("Start from").select_option("loop")
    player.click("Load", "Run")
    wait_until(lambda: read(player.controller, "hands") > 20)
    player.click("Pause")
    player.sees_moves("step", "run")
    player.sees_values(hands=read(player.controller, "hands"))

    player.click("Load a deck")  # longer than the stack input, so it goes in parts
    player.button("2 of clubs").evaluate("card => { for (let n = 0; n < 240; n++) card.click() }")
    player.click("Load")
    player.sees_values(deck_size=250)
    expect(page.get_by_role("region", name="Deck", exact=True)).to_contain_text("and 150 more")


def test_the_screens_examples_are_the_deck_files():
    stored = json.loads(EXAMPLES.read_text(encoding="utf-8"))
    assert stored == json.loads(expand_examples()), "run: python -m tests.screens.examples"
