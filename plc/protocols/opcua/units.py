"""A tag's unit as OPC UA gives it: its text, and for the common ones the code of UNECE Recommendation 20."""

from __future__ import annotations

from asyncua import ua

_UNECE = "http://www.opcfoundation.org/UA/units/un/cefact"
_TABLE = """
    % P1    °C CEL   degC CEL  °F FAH   K KEL    Pa PAL   kPa KPA  MPa MPA   bar BAR  mbar MBR
    µs B98  ms C26   s SEC     min MIN  h HUR    Hz HTZ   rpm RPM
    mm MMT  m MTR    m/s MTS   l LTR    m³ MTQ   m³/h MQH kg KGM   t TNE
    V VLT   kV KVT   A AMP     mA 4K    W WTT    kW KWT   MW MAW   kWh KWH
"""
_CODES = dict(zip(_TABLE.split()[::2], _TABLE.split()[1::2], strict=True))


def engineering_units(unit: str) -> ua.EUInformation:
    code = _CODES.get(unit)
    unit_id = int.from_bytes(code.encode(), "big") if code else -1
    return ua.EUInformation(ua.String(_UNECE), ua.Int32(unit_id), ua.LocalizedText(unit), ua.LocalizedText(unit))
