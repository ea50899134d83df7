#include "server/tls.h"

#include "server/log.h"
#include "server/text_file.h"

#include <gnutls/gnutls.h>
#include <stdlib.h>
#include <string.h>

/* Returns a GnuTLS status. libmicrohttpd loads the pair with the same call. */
static int load_credentials(char *certificate, char *key)
{
    gnutls_certificate_credentials_t credentials;
    int status = gnutls_certificate_allocate_credentials(&credentials);
    if (status < 0)
        return status;
    status = gnutls_certificate_set_x509_key_mem(
        credentials, &(gnutls_datum_t){(unsigned char *)certificate, strlen(certificate)},
        &(gnutls_datum_t){(unsigned char *)key, strlen(key)}, GNUTLS_X509_FMT_PEM);
    gnutls_certificate_free_credentials(credentials);
    return status;
}

bool tls_check_identity(const char *certificate_path, const char *key_path)
{
    if (!certificate_path || !key_path)
        return true;
    char *certificate = text_file_read(certificate_path);
    char *key = text_file_read(key_path);
    bool is_valid = certificate && key;
    int status = is_valid ? load_credentials(certificate, key) : 0;
    if (status < 0)
        is_valid =
            log_error("cannot use tls_certificate %s with tls_key %s; expected a PEM certificate chain "
                      "and its unencrypted PEM private key: %s",
                      certificate_path, key_path, gnutls_strerror(status));
    free(certificate);
    free(key);
    return is_valid;
}
