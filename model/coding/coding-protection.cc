// SPDX-License-Identifier: GPL-2.0-only

#include "coding-protection.h"

#include "ns3/charging-error.h"
#include "ns3/charging-hash.h"

#include <algorithm>

namespace ns3::charging::coding
{

namespace
{

/// What NSig and NHash share: the squares modulo a product of two safe primes, and the bounds.
class RsaGroup : public Protection
{
  protected:
    RsaGroup(const Parameters& parameters, uint32_t symbols)
        : m_modulusBytes(parameters.modulusBits / 8)
    {
        const BigInt p = BigInt::DrawSafePrime(parameters.modulusBits / 2);
        BigInt q = p;
        while (q == p)
        {
            q = BigInt::DrawSafePrime(parameters.modulusBits / 2);
        }
        m_modulus = p * q;
        m_totient = (p - 1) * (q - 1);
        for (uint32_t j = 0; j < symbols; ++j)
        {
            m_generators.push_back(HashToSquare('g', 0, j));
        }
        for (uint32_t hop = 0; hop < parameters.maxHops; ++hop)
        {
            m_coefficientBound = m_coefficientBound * (uint64_t{parameters.blocks} * WEIGHT_LIMIT);
        }
        m_symbolBound = m_coefficientBound * BigInt::PowerOfTwo(8 * BLOCK_BYTES / symbols);
    }

    uint32_t CountSymbols() const override
    {
        return m_generators.size();
    }

    BigInt HashToSquare(uint8_t purpose, uint32_t generation, uint32_t index) const
    {
        Bytes digits;
        while (digits.size() < m_modulusBytes + 16)
        {
            Bytes input{purpose};
            for (uint32_t part : {generation, index, static_cast<uint32_t>(digits.size())})
            {
                AppendInteger(input, part);
            }
            AppendBytes(digits, Sha256(input));
        }
        return BigInt::FromBytes(digits).Power(2, m_modulus);
    }

    /// @return The product of each of @p bases to the power of its one of @p exponents.
    BigInt MultiplyPowers(const std::vector<BigInt>& bases,
                          const std::vector<BigInt>& exponents) const
    {
        BigInt product = 1;
        for (size_t i = 0; i < bases.size(); ++i)
        {
            product = product * bases[i].Power(exponents.at(i), m_modulus) % m_modulus;
        }
        return product;
    }

    /// Without this, anyone could add a multiple of NSig's exponent to a symbol and mend the
    /// signature.
    bool IsWithinBounds(const Block& block) const
    {
        const auto isWithin = [](const std::vector<BigInt>& numbers, const BigInt& bound) {
            return std::none_of(numbers.begin(), numbers.end(), [&bound](const BigInt& number) {
                return number < 0 || bound < number;
            });
        };
        return isWithin(block.coefficients, m_coefficientBound) &&
               isWithin(block.symbols, m_symbolBound);
    }

    size_t m_modulusBytes;
    BigInt m_modulus;
    BigInt m_totient; ///< Only the source uses it
    std::vector<BigInt> m_generators;
    BigInt m_coefficientBound{1}; ///< B
    BigInt m_symbolBound;         ///< B*
};

/// The RSA homomorphic signature.
class NSig : public RsaGroup
{
  public:
    explicit NSig(const Parameters& parameters)
        : RsaGroup(parameters, 4),
          m_secret(m_exponent.Inverse(m_totient))
    {
        if (!(m_symbolBound * parameters.blocks < m_exponent))
        {
            throw ConfigError("too many hops for NSig's exponent of 3217 bits");
        }
    }

    Check GetCheck() const override
    {
        return Check::ON_ARRIVAL;
    }

    void Publish(std::vector<Block>& originals) override
    {
        for (Block& block : originals)
        {
            block.signature = Hash(block).Power(m_secret, m_modulus).ToBytes(m_modulusBytes);
        }
    }

    Bytes CombineSignatures(const std::vector<Block>& blocks,
                            const std::vector<uint32_t>& weights) const override
    {
        std::vector<BigInt> signatures;
        for (const Block& block : blocks)
        {
            signatures.push_back(BigInt::FromBytes(block.signature));
        }
        return MultiplyPowers(signatures, {weights.begin(), weights.end()}).ToBytes(m_modulusBytes);
    }

    bool Verify(const Block& block) const override
    {
        return IsWithinBounds(block) &&
               BigInt::FromBytes(block.signature).Power(m_exponent, m_modulus) == Hash(block);
    }

  private:
    BigInt Hash(const Block& block) const
    {
        std::vector<BigInt> bases;
        for (size_t i = 0; i < block.coefficients.size(); ++i)
        {
            bases.push_back(HashToSquare('h', block.generation, i));
        }
        return MultiplyPowers(bases, block.coefficients) *
               MultiplyPowers(m_generators, block.symbols) % m_modulus;
    }

    /// Any prime above m B* will do. Finding one takes seconds, and this Mersenne prime is known.
    BigInt m_exponent{BigInt::PowerOfTwo(3217) - 1};
    BigInt m_secret;
};

/// The homomorphic hash.
class NHash : public RsaGroup
{
  public:
    explicit NHash(const Parameters& parameters)
        : RsaGroup(parameters, 1)
    {
    }

    Check GetCheck() const override
    {
        return Check::BEFORE_USE;
    }

    void Publish(std::vector<Block>& originals) override
    {
        auto& hashes = m_hashes[originals.at(0).generation];
        hashes.clear();
        for (const Block& block : originals)
        {
            hashes.push_back(MultiplyPowers(m_generators, {block.symbols[0] % m_totient}));
        }
    }

    bool Verify(const Block& block) const override
    {
        const auto hashes = m_hashes.find(block.generation);
        return hashes != m_hashes.end() && IsWithinBounds(block) &&
               MultiplyPowers(hashes->second, block.coefficients) ==
                   MultiplyPowers(m_generators, block.symbols);
    }

  private:
    std::map<uint32_t, std::vector<BigInt>> m_hashes; ///< By generation
};

} // namespace

Ptr<Protection>
Protection::Make(const Parameters& parameters)
{
    if (parameters.blocks < 1 || parameters.blocks > UINT8_MAX || parameters.modulusBits < 64 ||
        parameters.modulusBits > 2048 || parameters.modulusBits % 16 != 0)
    {
        throw ConfigError(
            "coding needs 1 to 255 blocks, and a modulus of 64 to 2048 bits in steps of 16");
    }
    if (parameters.scheme == "bfkw" && parameters.modulusBits != 512)
    {
        throw ConfigError(
            "BFKW is modelled by a ratio to NSig that the paper gives only for 512 bits");
    }
    if (parameters.scheme == "nsig" || parameters.scheme == "bfkw")
    {
        return Create<NSig>(parameters); // BFKW differs only in its times.
    }
    if (parameters.scheme == "nhash")
    {
        return Create<NHash>(parameters);
    }
    if (parameters.scheme != "plain")
    {
        throw ConfigError("unknown coding scheme '" + parameters.scheme +
                          "'; choose plain, nhash, nsig or bfkw");
    }
    return Create<Protection>();
}

Protection::Check
Protection::GetCheck() const
{
    return Check::NEVER;
}

uint32_t
Protection::CountSymbols() const
{
    return 1;
}

void
Protection::Publish(std::vector<Block>& /* originals */)
{
}

Bytes
Protection::CombineSignatures(const std::vector<Block>& /* blocks */,
                              const std::vector<uint32_t>& /* weights */) const
{
    return {};
}

bool
Protection::Verify(const Block& /* block */) const
{
    return true;
}

} // namespace ns3::charging::coding
