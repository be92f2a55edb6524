// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_STUB_ARCHIVE_H
#define CHARGING_STUB_ARCHIVE_H

#include "ns3/charging-datagram.h"
#include "ns3/nstime.h"

#include <map>

namespace ns3::charging
{

/**
 * @ingroup charging
 * The stubs of a node's latest packets, for other nodes that missed them.
 *
 * A stub is a packet's charging headers and the digest of its segment. That is enough to check its
 * signature and its proof.
 */
class StubArchive
{
  public:
    /// Stubs as they go on the air, by sequence number.
    using Stubs = std::map<uint32_t, Bytes>;

    /// Keep the stub of @p datagram, which has its digest. No stub that is younger than @p minAge
    /// has to make room for it.
    void Add(const Datagram& datagram, Time minAge = Time());

    /// Of each flow without a stub for the time @p pause, keep only what its next packet may rest
    /// on.
    /// @return Those flows.
    std::vector<Flow> Thin(Time pause);

    /// @return Whether a stub with the flow and number of @p datagram is kept.
    bool Has(const Datagram& datagram) const;

    /// Add to @p stubs those of @p flow before @p sequence, back to the nearest signed one.
    void Collect(const Flow& flow, uint32_t sequence, Stubs& stubs) const;

    /// @return The packet of @p flow whose stub starts at @p in, with an empty segment; null if it
    /// is malformed. The @p extension is an empty header of the protocol.
    static Ptr<Datagram> Read(FieldReader& in,
                              const Flow& flow,
                              std::unique_ptr<ProtocolHeader> extension);

  private:
    /// A stub.
    struct Entry
    {
        Bytes bytes;   ///< As it goes on the air
        bool isSigned; ///< Whether it has a signature
        Time since;    ///< When it was added
    };

    std::map<Flow, std::map<uint32_t, Entry>> m_flows; ///< By sequence number
    std::map<Flow, Time> m_latest; ///< When each flow got a stub, unless it is thinned since
};

} // namespace ns3::charging

#endif // CHARGING_STUB_ARCHIVE_H
