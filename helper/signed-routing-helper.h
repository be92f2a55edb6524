// SPDX-License-Identifier: GPL-2.0-only

#ifndef SIGNED_ROUTING_HELPER_H
#define SIGNED_ROUTING_HELPER_H

#include "ns3/charging-error.h"
#include "ns3/charging-keyring.h"
#include "ns3/node-container.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * Signs the route requests and replies of SourceRouting or of ns-3's AODV, on each node's CPU.
 *
 * The nodes of one helper know each other's keys. The defaults are real ECDSA-163 signatures by the
 * originator. Whatever cannot work throws a ConfigError with the reason.
 */
class SignedRoutingHelper
{
  public:
    /// @param name Who signs: "origin" or "every-hop". Each node that handles a message verifies.
    void SetSigners(const std::string& name);

    /// @param scheme A row of the nodes' cost tables, such as "ed25519".
    void SetScheme(const std::string& scheme);

    /// @param mode "real" or "modelled".
    void SetCrypto(const std::string& mode);

    /// Sign on @p nodes, which have their addresses and a CPU. A refusal changes no node.
    void Install(const NodeContainer& nodes);

    /// Let the installed @p node sign with keys other than those of the name that it uses.
    static void SetForger(Ptr<Node> node);

  private:
    /// Refuse to change @p setting, which all nodes share, once some are installed.
    void RequireNothingInstalled(const std::string& setting) const;

    bool m_signsEveryHop{false};         ///< Or else only the originator does
    std::string m_scheme{"ecdsa-163"};   ///< As the user names it
    CryptoMode m_mode{CryptoMode::REAL}; ///< As asked for
    Ptr<Keyring> m_keyring;              ///< Made by the first Install
};

/// @internal
/// Give @p nodes a MessageSigner for @p scheme in the @p wanted mode, and keys on @p keyring, which
/// is made if it is null.
void InstallMessageSigners(const NodeContainer& nodes,
                           const std::string& scheme,
                           CryptoMode wanted,
                           Ptr<Keyring>& keyring);

} // namespace ns3::charging

namespace ns3
{
using charging::SignedRoutingHelper;
}

#endif // SIGNED_ROUTING_HELPER_H
