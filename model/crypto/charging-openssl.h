// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_OPENSSL_H
#define CHARGING_OPENSSL_H

#include <memory>
#include <openssl/err.h>
#include <openssl/opensslv.h>
#include <stdexcept>
#include <string>

#if OPENSSL_VERSION_MAJOR < 3
#error "adhoc-charging needs OpenSSL 3.0 or later"
#endif

// Private to model/crypto: no installed header includes OpenSSL.

namespace ns3::charging
{

/// Owns an OpenSSL object.
template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// Throw with OpenSSL's reason unless the step @p what ended @p ok.
inline void
RequireOpenSsl(bool ok, const char* what)
{
    if (!ok)
    {
        const char* reason = ERR_reason_error_string(ERR_get_error());
        throw std::runtime_error(std::string("OpenSSL could not ") + what + ": " +
                                 (reason ? reason : "no reason given"));
    }
}

} // namespace ns3::charging

#endif // CHARGING_OPENSSL_H
