"""Counting models, and the probabilities that weighted counts give.

    probability     turns priors into weights, and weighted counts into probabilities
    model_counter   finds the components of a knowledge base that a question touches
    weighted        evaluates one component's circuit, for its count and its marginals
    decision_dnnf   compiles constraints into that circuit, by a DPLL search
    constraints     readies them for the compiler

A plain count needs no circuit, so it has quicker ways too:

    unweighted      chooses the way for each component
    sweep           dynamic programming, for a narrow one such as a board or a map
    ganak           an optional library, for a dense one such as random clauses
    projection      counts over some of the symbols only

The *weight* of a model is the product of its literals' weights. A *weighted count* adds up the
weights of models, and a *marginal* is that of the models where something is true. A *cardinality
constraint* bounds how many of its literals are true, as "exactly 20 pits" does.
"""
