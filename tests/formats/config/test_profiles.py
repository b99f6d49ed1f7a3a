import pytest
from support import write

from omkg.formats.config.profiles import built_in_profiles, read_profile
from omkg.model.errors import OmkgError
from omkg.model.profile import Profile


def test_the_default_is_the_same_as_data_and_as_code():
    assert built_in_profiles()["default"] == read_profile("default") == Profile()


def test_a_users_profile_builds_on_a_built_in_one(tmp_path):
    text = """[] a omkg:Profile ; omkg:basedOn omkg:profile-phenotype ;
        omkg:minimumConfidence 0.5 ; omkg:keepRelation "=", "Subsumes" ."""
    rules = {
        "direction_rule": "either",
        "drop_identities": True,
        "minimum_confidence": 0.5,
        "keep_relation": ("=", ">"),
    }
    assert read_profile(write(tmp_path / "mine.ttl", text)) == Profile("mine", **rules)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[] a omkg:Profile ; omkg:dropIdentity true .", "Did you mean dropIdentities"),
        ('[] a omkg:Profile ; omkg:directionRule "both" .', "as-written or turn-file or either"),
        ('[] a omkg:Profile ; omkg:dropKind "classes" .', "class or property"),
        ("[] a omkg:Campaign .", "found 0"),
        ("[] a omkg:Profile ;\n nonsense", "line 2"),
    ],
)
def test_mistakes_in_a_profile(tmp_path, text, message):
    with pytest.raises(OmkgError, match=message):
        read_profile(write(tmp_path / "mine.ttl", text))
