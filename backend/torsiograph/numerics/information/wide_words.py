"""Words of 512 bits, which LLVM maps to whatever vector registers the machine has.

Numba has no such type, so the one loop over them is written in LLVM's own terms.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import void
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

BITS = 512
# How many integers of 64 bits hold a word.
PARTS = BITS // 64
# Or of 16 bits. Column c of a word is bit c // LANES of its lane c % LANES.
LANES = BITS // 16
# `count_columns` takes rows in whole batches, and fewer than `MOST_ROWS` in all.
BATCH, MOST_ROWS = 1 << 5, 1 << 13

_INDEX, _COUNT = ir.IntType(64), ir.IntType(32)
_WORD, _SHORTS = ir.VectorType(_INDEX, PARTS), ir.VectorType(ir.IntType(16), LANES)
_ODD, _MAJORITY = 0x96, 0xE8  # truth tables of three bits


def zeros(rows: int, bits: int) -> NDArray[np.uint64]:
    """Rows of whole words, none of which straddles two lines of the cache."""
    size = -(-bits // BITS) * PARTS
    room = np.zeros(rows * size + PARTS, np.uint64)
    return room[-room.ctypes.data // 8 % PARTS :][: rows * size].reshape(rows, size)


def _count_columns(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    """(rows, chosen, counts): for each column of a word, how many of the `chosen` rows have it.

    All three are contiguous, `chosen` holds the rows' numbers times `PARTS`, and `counts` has 16
    bits. They are kept in one word for each binary digit, by carry-save adders.

    Reference: W. Muła, N. Kurz and D. Lemire, Comput. J. 61, 111 (2018).
    """
    rows, chosen, counts = (
        context.make_array(kind)(context, builder, value)
        for kind, value in zip(signature.args, arguments, strict=True)
    )
    ternary = "+avx512f" in context.codegen().magic_tuple()[2].split(",")
    low, depth = BATCH.bit_length() - 1, MOST_ROWS.bit_length() - 1
    digits = [cgutils.alloca_once_value(builder, _WORD(None)) for _ in range(depth)]

    def carry_of(batch: Any, first: int, level: int) -> Any:
        """What is left over when the digits below `level` have taken in 2 ** `level` rows."""
        if level == 0:
            offset = builder.zext(builder.load(builder.gep(batch, [_INDEX(first)])), _INDEX)
            return builder.load(_pointer(builder, rows.data, offset, _WORD), align=1)
        halves = [carry_of(batch, first + (half << level - 1), level - 1) for half in range(2)]
        total, carry = _full_adder(builder, [builder.load(digits[level - 1]), *halves], ternary)
        builder.store(total, digits[level - 1])
        return carry

    with cgutils.for_range(builder, builder.udiv(chosen.nitems, _INDEX(BATCH))) as loop:
        carry = carry_of(builder.gep(chosen.data, [builder.mul(loop.index, _INDEX(BATCH))]), 0, low)
        for digit in digits[low:]:
            old = builder.load(digit)
            builder.store(builder.xor(old, carry), digit)
            carry = builder.and_(old, carry)
    words = [builder.bitcast(builder.load(digit), _SHORTS) for digit in digits]
    for place, numbers in enumerate(_transposed(builder, words + [_SHORTS(0)] * (16 - depth))):
        target = _pointer(builder, counts.data, _INDEX(place * LANES), _SHORTS)
        builder.store(numbers, target, align=1)


def _full_adder(builder: Any, words: list[Any], ternary: bool) -> list[Any]:
    """The sum and the carry. With AVX-512 each is one instruction, which LLVM does not find."""
    if ternary:
        kind = ir.FunctionType(_WORD, [_WORD, _WORD, _WORD, _COUNT])
        name = "llvm.x86.avx512.pternlog.q.512"
        logic = cgutils.get_or_insert_function(builder.module, kind, name)
        return [builder.call(logic, [*words, _COUNT(table)]) for table in (_ODD, _MAJORITY)]
    a, b, c = words
    odd = builder.xor(a, b)
    return [builder.xor(odd, c), builder.or_(builder.and_(a, b), builder.and_(odd, c))]


def _transposed(builder: Any, words: list[Any]) -> list[Any]:
    """In each lane, bit i of word j becomes bit j of word i, so that digits turn into numbers."""
    for span, mask in (8, 0x00FF), (4, 0x0F0F), (2, 0x3333), (1, 0x5555):
        for low in (place for place in range(16) if not place & span):
            differing = builder.xor(builder.lshr(words[low], _SHORTS(span)), words[low + span])
            swapped = builder.and_(differing, _SHORTS(mask))
            words[low] = builder.xor(words[low], builder.shl(swapped, _SHORTS(span)))
            words[low + span] = builder.xor(words[low + span], swapped)
    return words


def _pointer(builder: Any, data: Any, place: Any, kind: Any) -> Any:
    return builder.bitcast(builder.gep(data, [place]), kind.as_pointer())


def _typed(typing_context: Any, rows: Any, chosen: Any, counts: Any) -> Any:
    return void(rows, chosen, counts), _count_columns


count_columns: Any = intrinsic(_typed)
