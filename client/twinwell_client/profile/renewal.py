"""Telling a renewed certificate from a stranger's."""


def names_host(certificate: bytes, host: str) -> bool:
    """Whether it was made out to this host, by anyone."""
    from cryptography import x509  # slow, and needed only when a certificate has changed

    try:
        extensions = x509.load_der_x509_certificate(certificate).extensions
        names = extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (ValueError, x509.ExtensionNotFound):
        return False
    host = host.removesuffix(".")
    return any(str(name.value).lower() in (host, f"*.{host.partition('.')[2]}") for name in names)
