import pytest

pytestmark = pytest.mark.asyncio(loop_scope="session")

COVERED = 'plt.plot([0, 1], label="Up")\nplt.legend(loc="upper right")\n'
CLEARED = COVERED.replace("right", "left")


async def test_a_fault_comes_with_its_call_its_box_and_its_repair(editor):
    editor.open(COVERED)
    result = await editor.ask("codemend/look")
    (fault,) = result["faults"]
    assert (fault["name"], fault["image"]) == ("legend-on-data", 0)
    assert editor.covered(fault["range"]) == 'plt.legend(loc="upper right")'
    (box,) = fault["boxes"]
    assert box["x"] > 0.7 > 0.25 > box["y"] + box["height"]
    assert editor.edited(fault["repairs"][0]["edit"]) == CLEARED
    assert editor.edited(result["tidy"]["edit"]) == CLEARED


async def test_a_checked_request_to_tidy_gets_the_measured_repair(editor):
    editor.open(COVERED)
    first = (await editor.query("tidy this up", check=True))["suggestions"][0]
    assert (editor.edited(first["edit"]), first["check"]) == (CLEARED, "verified")
