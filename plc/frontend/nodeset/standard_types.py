"""What a compile must know of namespace 0, as of OPC UA 1.05. It is kept here so that no library's release renames a
tag or changes its type."""

from __future__ import annotations

from plc.model.xml_values import BuiltIn

DURATION = 290
# Objects, Views, Server, VendorServerInfo and Locations: the standard nodes under which a model puts its instances.
HOMES_OF_INSTANCES = frozenset((85, 87, 2253, 2295, 31915))

# The subtypes of each built-in type that a tag can hold. All others are structures and the like.
_SUBTYPES = {
    BuiltIn.Byte: (15031, 15033),
    BuiltIn.UInt16: (95, 15904, 32251),
    BuiltIn.UInt32: (
        *(94, 288, 289, 347, 15406, 15583, 15642, 15646, 15654, 15658, 17588, 20998, 23564, 24277, 24279, 25517),
        31917,
    ),
    BuiltIn.UInt64: (11737,),
    BuiltIn.Double: (DURATION,),
    BuiltIn.String: (291, 295, 12877, 12878, 12879, 12880, 12881, 23751, 24263, 25726, 31918),
    BuiltIn.DateTime: (294,),
    BuiltIn.Enumeration: (
        *(98, 120, 256, 257, 302, 303, 307, 315, 348, 576, 851, 852, 890, 11234, 11293, 11939, 12077, 12552, 14647),
        *(15008, 15632, 15874, 19723, 19730, 20408, *range(24210, 24226, 2), 32417, 32436),
    ),
}
BUILT_INS: dict[object, BuiltIn] = {each.value: each for each in BuiltIn}
BUILT_INS |= {subtype: built_in for built_in, subtypes in _SUBTYPES.items() for subtype in subtypes}

# The references by which a node owns another, and those by which it merely lists one.
OWNING = frozenset((44, 46, 47, 49, 56, 129, 131, 14476, 15112, 15296, 15297, 16361, 17604, 18804, 18805, 24136))
OWNING |= {25262, 25263, 25264}
LISTING = frozenset((33, 34, 35, 36, 48, 14936, 16362, 25238, 25254, 25256, 25345, 32059, 32679))

# Files that people write by hand often use these without declaring them.
USUAL_ALIASES = {each.name: each.value for each in BuiltIn} | {
    "Structure": 22,
    "BaseDataType": 24,
    "Organizes": 35,
    "HasEventSource": 36,
    "HasModellingRule": 37,
    "HasEncoding": 38,
    "HasDescription": 39,
    "HasTypeDefinition": 40,
    "GeneratesEvent": 41,
    "HasSubtype": 45,
    "HasProperty": 46,
    "HasComponent": 47,
    "HasNotifier": 48,
    "HasOrderedComponent": 49,
    "IdType": 256,
    "Duration": DURATION,
    "NumericRange": 291,
    "UtcTime": 294,
    "LocaleId": 295,
    "Argument": 296,
    "Range": 884,
    "EUInformation": 887,
    "EnumValueType": 7594,
    "HasInterface": 17603,
    "HasAddIn": 17604,
}
