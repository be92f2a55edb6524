// SPDX-License-Identifier: GPL-2.0-only

#include "coding-block.h"

#include "ns3/charging-checked-header.h"

namespace ns3::charging::coding
{

std::vector<Block>
Block::Split(uint32_t generation, const Bytes& data, uint32_t symbols)
{
    std::vector<Block> blocks(data.size() / BLOCK_BYTES);
    auto next = data.begin();
    for (size_t i = 0; i < blocks.size(); ++i)
    {
        blocks[i].generation = generation;
        blocks[i].coefficients.resize(blocks.size());
        blocks[i].coefficients[i] = 1;
        for (uint32_t symbol = 0; symbol < symbols; ++symbol, next += BLOCK_BYTES / symbols)
        {
            blocks[i].symbols.push_back(BigInt::FromBytes({next, next + BLOCK_BYTES / symbols}));
        }
    }
    return blocks;
}

Block
Block::Combine(const std::vector<Block>& blocks, const std::vector<uint32_t>& weights)
{
    Block sum;
    sum.generation = blocks.at(0).generation;
    for (const auto part : {&Block::coefficients, &Block::symbols})
    {
        (sum.*part).resize((blocks[0].*part).size());
        for (size_t k = 0; k < blocks.size(); ++k)
        {
            for (size_t i = 0; i < (sum.*part).size(); ++i)
            {
                (sum.*part)[i] = (sum.*part)[i] + (blocks[k].*part)[i] * weights[k];
            }
        }
    }
    return sum;
}

Bytes
Block::Serialize() const
{
    Bytes bytes;
    AppendInteger(bytes, generation);
    AppendInteger(bytes, distance);
    AppendInteger<uint8_t>(bytes, coefficients.size());
    AppendInteger<uint8_t>(bytes, symbols.size());
    for (const auto* numbers : {&coefficients, &symbols})
    {
        for (const BigInt& number : *numbers)
        {
            AppendBlock(bytes, number.ToBytes());
        }
    }
    AppendBlock(bytes, signature);
    return bytes;
}

std::optional<Block>
Block::Parse(const Bytes& bytes)
{
    Block block;
    const bool isWhole = ReadWhole(bytes, [&block](FieldReader& in) {
        block.generation = in.U32();
        block.distance = in.U8();
        block.coefficients.resize(in.U8());
        block.symbols.resize(in.U8());
        for (auto* numbers : {&block.coefficients, &block.symbols})
        {
            for (BigInt& number : *numbers)
            {
                number = BigInt::FromBytes(in.Block());
            }
        }
        block.signature = in.Block();
        return true;
    });
    return isWhole ? std::optional(block) : std::nullopt;
}

} // namespace ns3::charging::coding
