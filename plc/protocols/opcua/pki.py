"""The server's certificate, and the folder that says which clients' certificates are trusted."""

from __future__ import annotations

import ipaddress
import os
import socket
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TypeVar

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from plc.model.diagnostics import PlcError
from plc.protocols.opcua import limits
from plc.protocols.opcua.wire import Bad, Code

DER = serialization.Encoding.DER
_ISSUER = x509.NameAttribute(NameOID.ORGANIZATION_NAME, "kvint-plc")
_VALIDITY = timedelta(days=3650)
_KEY_BITS = range(2048, 4097)
_LARGEST_FILE = 1_000_000
_Parsed = TypeVar("_Parsed")


def default_application_uri() -> str:
    return f"urn:{socket.gethostname().encode('ascii', 'ignore').decode()}:kvint-plc"


def alternative_names(certificate: x509.Certificate) -> list[x509.GeneralName]:
    try:
        return list(certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value)
    except (x509.ExtensionNotFound, ValueError):
        return []


def application_uris(certificate: x509.Certificate) -> list[str]:
    return [name.value for name in alternative_names(certificate) if isinstance(name, x509.UniformResourceIdentifier)]


class Pki:
    def __init__(self, folder: Path, hosts: Iterable[str], log: Callable[[str], None]) -> None:
        self._trusted, self._rejected, own = folder / "trusted", folder / "rejected", folder / "own"
        self.certificate_file, self._log = own / "certificate.der", log
        try:
            for each in (self._trusted, self._rejected, own):
                each.mkdir(parents=True, exist_ok=True)
            self.key = _private_key(own / "private-key.pem")
            self.certificate = self._certificate([_host_name(host) for host in hosts])
        except OSError as error:
            raise PlcError(f"cannot use the OPC UA certificate folder {folder}: {error.strerror}") from None
        self.der = self.certificate.public_bytes(DER)

    def _certificate(self, hosts: list[x509.GeneralName]) -> x509.Certificate:
        path = self.certificate_file
        if not path.exists():
            return self._issue([x509.UniformResourceIdentifier(default_application_uri()), *hosts])
        found = next(_certificates(path.read_bytes()), None)
        if found is None:
            raise PlcError(f"{path} is not a certificate; remove it to have a new one made")
        if found.public_key() != self.key.public_key():
            raise PlcError(f"{path} does not belong to the private key beside it; remove it to have a new one made")
        if not application_uris(found):
            raise PlcError(f"{path} has no application URI among its alternative names, which OPC UA needs")
        missing = [host for host in hosts if host not in alternative_names(found)]
        if not missing and _is_current(found):
            return found
        flaw = f"lacks {', '.join(str(host.value) for host in missing)}" if missing else "is out of date"
        if _ISSUER not in found.issuer:
            self._log(f"warning: the OPC UA certificate {path} {flaw}")
            return found
        self._log(f"the OPC UA certificate {flaw}, so a new one replaces it; clients must trust it again")
        return self._issue([*alternative_names(found), *missing])

    def _issue(self, names: list[x509.GeneralName]) -> x509.Certificate:
        local_names = [_host_name(host) for host in ("localhost", "127.0.0.1", "::1")]
        with suppress(PlcError):
            local_names.append(_host_name(socket.gethostname()))
        subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "kvint-plc"), _ISSUER])
        now, public = datetime.now(UTC), self.key.public_key()
        usage = x509.KeyUsage(True, True, True, True, False, True, False, False, False)  # Part 6, 6.2.2
        purposes = x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH, ExtendedKeyUsageOID.CLIENT_AUTH])
        certificate = (
            x509.CertificateBuilder(subject, subject, public, x509.random_serial_number())
            .not_valid_before(now - timedelta(days=1))
            .not_valid_after(now + _VALIDITY)
            .add_extension(x509.SubjectAlternativeName(dict.fromkeys([*names, *local_names])), critical=False)
            .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
            .add_extension(usage, critical=True)
            .add_extension(purposes, critical=False)
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(public), critical=False)
            .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(public), critical=False)
            .sign(self.key, hashes.SHA256())
        )
        _write(self.certificate_file, certificate.public_bytes(DER))
        return certificate

    def check(self, client: x509.Certificate) -> None:
        """Reads the trust folder each time, so a change to it needs no restart."""
        name, key = client.subject.rfc4514_string(), client.public_key()
        if not isinstance(key, rsa.RSAPublicKey) or key.key_size not in _KEY_BITS:
            raise Bad(Code.BadCertificatePolicyCheckFailed, f"the certificate of {name} needs RSA, 2048 to 4096 bits")
        if not _is_current(client):
            raise Bad(Code.BadCertificateTimeInvalid, f"the certificate of {name} is expired or not yet valid")
        files = list(self._trusted_files())
        trusted = [certificate for data in files for certificate in _certificates(data)]
        for crl in (crl for data in files for crl in _parse(data, _pem_crls, x509.load_der_x509_crl)):
            if crl.issuer == client.issuer and crl.get_revoked_certificate_by_serial_number(client.serial_number):
                raise Bad(Code.BadCertificateRevoked, f"the certificate of {name} is revoked")
        if client not in trusted and not any(_has_issued(authority, client) for authority in trusted):
            raise Bad(Code.BadCertificateUntrusted, f"the certificate of {name} is not trusted; {self._reject(client)}")

    def _trusted_files(self) -> Iterator[bytes]:
        for path in self._trusted.rglob("*"):
            with suppress(OSError):
                if path.is_file() and path.stat().st_size < _LARGEST_FILE:
                    yield path.read_bytes()

    def _reject(self, client: x509.Certificate) -> str:
        path = self._rejected / f"{client.fingerprint(hashes.SHA1()).hex()}.der"
        with suppress(OSError):
            path.write_bytes(client.public_bytes(DER))
            for old in sorted(self._rejected.glob("*.der"), key=os.path.getmtime)[: -limits.REJECTED_CERTIFICATES]:
                old.unlink()
            return f"to trust it, move {path} to {self._trusted}"
        return f"to trust it, copy it to {self._trusted}"


def _host_name(host: str) -> x509.GeneralName:
    with suppress(ValueError):
        return x509.IPAddress(ipaddress.ip_address(host.strip("[]")))
    with suppress(ValueError):
        name = host.encode("idna").decode().lower()
        if name and all(char.isalnum() or char in ".-_" for char in name):
            return x509.DNSName(name)
    raise PlcError(f"--hostname takes a host name or an address, with no port: '{host}' is neither")


def _private_key(path: Path) -> rsa.RSAPrivateKey:
    if not path.exists():
        made = rsa.generate_private_key(public_exponent=65537, key_size=_KEY_BITS[0])
        pem = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        with suppress(FileExistsError):  # another controller has just made one
            descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
            os.write(descriptor, made.private_bytes(*pem))
            os.close(descriptor)
    with suppress(ValueError, TypeError, UnsupportedAlgorithm):
        key = serialization.load_pem_private_key(path.read_bytes(), password=None)
        if isinstance(key, rsa.RSAPrivateKey) and key.key_size in _KEY_BITS:
            return key
    raise PlcError(f"{path} must be an RSA key of 2048 to 4096 bits in PEM form, with no password")


def _write(path: Path, data: bytes) -> None:
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(data)
    os.chmod(draft.name, 0o644)
    os.replace(draft.name, path)


def _parse(
    data: bytes, from_pem: Callable[[bytes], list[_Parsed]], from_der: Callable[[bytes], _Parsed]
) -> Iterator[_Parsed]:
    """By content, whatever the file's name. What is neither gives nothing."""
    with suppress(ValueError, x509.InvalidVersion):
        yield from from_pem(data) if b"-----BEGIN" in data else [from_der(data)]


def _certificates(data: bytes) -> Iterator[x509.Certificate]:
    return _parse(data, x509.load_pem_x509_certificates, x509.load_der_x509_certificate)


def _pem_crls(data: bytes) -> list[x509.CertificateRevocationList]:
    return [x509.load_pem_x509_crl(data)]


def _is_current(certificate: x509.Certificate) -> bool:
    return certificate.not_valid_before_utc <= datetime.now(UTC) <= certificate.not_valid_after_utc


def _has_issued(authority: x509.Certificate, client: x509.Certificate) -> bool:
    try:
        client.verify_directly_issued_by(authority)
        is_authority = authority.extensions.get_extension_for_class(x509.BasicConstraints).value.ca
    except (ValueError, TypeError, InvalidSignature, UnsupportedAlgorithm, x509.ExtensionNotFound):
        return False
    return is_authority and _is_current(authority)
