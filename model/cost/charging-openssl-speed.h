// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_OPENSSL_SPEED_H
#define CHARGING_OPENSSL_SPEED_H

#include "charging-cost.h"

namespace ns3::charging
{

/// @return Whether @p text is what the command `openssl speed` printed.
bool IsOpenSslSpeed(const std::string& text);

/**
 * @param file Its name, for messages.
 * @param text The saved output of `openssl speed`, from OpenSSL 1.0 on.
 * @return Its rows for the schemes that the module knows. Others get a warning.
 * @throws ConfigError naming the file and line of what is wrong.
 */
std::vector<Cost> ParseOpenSslSpeed(const std::string& file, const std::string& text);

} // namespace ns3::charging

#endif // CHARGING_OPENSSL_SPEED_H
