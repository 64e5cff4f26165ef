"""Clients' certificates, and an authority that issues them."""

import functools
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from asyncua import ua
from asyncua.crypto.security_policies import SecurityPolicyBasic256Sha256
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding

from tests.protocols.opcua.client import Probe


@dataclass
class Identity:
    uri: str
    key: rsa.RSAPrivateKey
    certificate: x509.Certificate

    def trust(self, pki, encoding=Encoding.DER):
        (pki / "trusted").mkdir(parents=True, exist_ok=True)
        (pki / "trusted" / f"{self.certificate.serial_number}.CRT").write_bytes(self.certificate.public_bytes(encoding))
        return self

    def client(self, controller, pki, *login, policy=SecurityPolicyBasic256Sha256, mode="SignAndEncrypt"):
        client = Probe(controller, *login)
        client.application_uri = self.uri
        server = (pki / "own" / "certificate.der").read_bytes()
        client.security_policy = policy(server, self.certificate, self.key, ua.MessageSecurityMode[mode])
        client.uaclient.set_security(client.security_policy)
        return client


@functools.cache
def _key(owner, bits):
    return rsa.generate_private_key(65537, bits)


def identity(name, issuer=None, is_authority=False, days=30, bits=2048):
    key, now, uri = _key(is_authority, bits), datetime.now(UTC), f"urn:tests:{name}"
    subject = x509.Name.from_rfc4514_string(f"CN={name}")
    signer = issuer.certificate.subject if issuer else subject
    certificate = (
        x509.CertificateBuilder(signer, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=10))
        .not_valid_after(now + timedelta(days=days))
        .add_extension(x509.SubjectAlternativeName([x509.UniformResourceIdentifier(uri)]), critical=False)
        .add_extension(x509.BasicConstraints(is_authority, None), critical=True)
        .sign(issuer.key if issuer else key, hashes.SHA256())
    )
    return Identity(uri, key, certificate)


def revocation(authority, revoked):
    now = datetime.now(UTC)
    entry = x509.RevokedCertificateBuilder(revoked.certificate.serial_number, now).build()
    builder = x509.CertificateRevocationListBuilder(authority.certificate.subject, now, now + timedelta(days=1))
    return builder.add_revoked_certificate(entry).sign(authority.key, hashes.SHA256()).public_bytes(Encoding.PEM)
