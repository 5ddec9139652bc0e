from theorycheck_claims.trainers.shared.streams import RandomStream


def test_every_stream_of_every_seed_is_different():
    assert len({stream.of(seed).random() for stream in RandomStream for seed in range(20)}) == 20 * len(
        RandomStream
    )
