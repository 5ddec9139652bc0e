"""Proof of Lemma E.4: the typos that no formula can show."""

from theorycheck import Misprint

MISPRINTS = [
    Misprint(
        "Appendix E.2, the base case",
        "It cites Lemma 3.3, which does not exist, and Lemma 4.5, which is being proved. Lemma 4.4 is meant.",
    ),
    Misprint(
        "Appendix E.2, the base case",
        "It averages rho_bar where part (i) averages its square, and bounds gamma by 1 where part (ii) needs "
        "0.1.",
    ),
    Misprint("Appendix E.2, the recursion of iota", "The second case has the norm of x_i for that of xi_i."),
    Misprint(
        "Appendix E.2, the lower bounds on f",
        "The subtracted terms are written with Omega, and must be upper bounds.",
    ),
    Misprint(
        "Appendix E.2, the drift of M", "The remainders have the norm of xi_i where its square belongs."
    ),
    Misprint(
        "Appendix E.2, Azuma's inequality",
        "C_0 is defined at time T, where T1 is meant. The same name also stands for a slope and for the "
        "number 6.",
    ),
    Misprint("Appendix E.2, the last display", "The exponent has t for T2 - T1."),
]
