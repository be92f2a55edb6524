// SPDX-License-Identifier: GPL-2.0-only

#ifndef SIGNING_HELPER_H
#define SIGNING_HELPER_H

#include "ns3/charging-registry.h"
#include "ns3/node-container.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * What SignedRoutingHelper and BroadcastHelper share. The nodes of one helper know each other's
 * keys, which by default make real ECDSA-163 signatures. A node signs both kinds of message with
 * the same keys. Whatever cannot work throws a ConfigError with the reason.
 */
class SigningHelper
{
  public:
    /// @param scheme A row of the nodes' cost tables, such as "ed25519".
    void SetScheme(const std::string& scheme);

    /// @param mode "real" or "modelled".
    void SetCrypto(const std::string& mode);

    /// Let the installed @p node sign with keys other than those of the name that it uses.
    static void SetForger(Ptr<Node> node);

  protected:
    /// Refuse to change @p setting, which all nodes share, once some are installed.
    void RequireNothingInstalled(const std::string& setting) const;

    /// Give each of @p nodes a Signer, unless it has one. A refusal changes no node.
    void InstallSigners(const NodeContainer& nodes);

    std::string m_scheme{"ecdsa-163"}; ///< As the user names it
    bool m_hasInstalled{false};        ///< Whether any node has been

  private:
    CryptoMode m_mode{CryptoMode::REAL}; ///< As asked for
    Ptr<Registry> m_keys;                ///< Made by the first Install
};

} // namespace ns3::charging

#endif // SIGNING_HELPER_H
