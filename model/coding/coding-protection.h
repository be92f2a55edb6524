// SPDX-License-Identifier: GPL-2.0-only

#ifndef CODING_PROTECTION_H
#define CODING_PROTECTION_H

#include "coding-block.h"

#include "ns3/ptr.h"
#include "ns3/simple-ref-count.h"

#include <map>
#include <string>

namespace ns3::charging::coding
{

/// What all nodes of a stream agree on.
struct Parameters
{
    std::string scheme{"nsig"}; ///< "plain", "nhash", "nsig" or "bfkw"
    uint32_t blocks{8};         ///< m: original blocks in a generation
    uint32_t modulusBits{512};  ///< Of N
    uint32_t maxHops{6};        ///< L: how often a block may be combined, at the source too
};

/**
 * How blocks are kept from pollution. This class does nothing, which is plain network coding.
 * One object serves all nodes: it stands for what the source has published beforehand.
 */
class Protection : public SimpleRefCount<Protection>
{
  public:
    /// When a node checks.
    enum class Check
    {
        NEVER,
        ON_ARRIVAL, ///< Each new block, before it is kept
        BEFORE_USE  ///< Each combination that it makes, which vouches for all its blocks at once
    };

    /// @return The protection that @p parameters name.
    /// @throws ConfigError if they do not fit it.
    static Ptr<Protection> Make(const Parameters& parameters);

    virtual ~Protection() = default;

    /// @return When a node checks.
    virtual Check GetCheck() const;

    /// @return n: how many symbols a block is cut into.
    virtual uint32_t CountSymbols() const;

    /// As the source, sign or hash the @p originals of a generation.
    virtual void Publish(std::vector<Block>& originals);

    /// @return The signature of the sum of @p blocks, each times its one of @p weights.
    virtual Bytes CombineSignatures(const std::vector<Block>& blocks,
                                    const std::vector<uint32_t>& weights) const;

    /// @return Whether @p block is a combination of the source's.
    virtual bool Verify(const Block& block) const;
};

} // namespace ns3::charging::coding

#endif // CODING_PROTECTION_H
