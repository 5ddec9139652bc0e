"""What is true of sums, maxima, logarithms and products along every sequence of points.

A proof may use these and nothing else. Each holds whatever the hypotheses say, and for any power k > 0.
"""
