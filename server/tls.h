/* Validation of the TLS certificate and key, before libmicrohttpd receives them. */
#ifndef BUFD_SERVER_TLS_H
#define BUFD_SERVER_TLS_H

/* Returns whether the files hold a PEM certificate chain and its private key, and logs the cause if not.
 * Returns true if either path is null. */
[[nodiscard]] bool tls_check_identity(const char *certificate_path, const char *key_path);

#endif
