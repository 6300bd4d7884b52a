"""Counting models, and the probabilities that weighted counts give.

Every question is first cut down to connected components:

    model_counter   finds the components of a knowledge base that a question touches
    constraints     the form that they take, and a truth table for the smallest
    orders          the order in which to take their variables

A probability needs a circuit:

    probability     turns priors into weights, and weighted counts into probabilities
    decision_dnnf   compiles a component into a circuit, by a DPLL search
    weighted        evaluates that circuit, for its count and its marginals

A plain count can use the circuit too, but there is often a quicker way:

    unweighted      chooses the way for each component
    sweep           dynamic programming, for a narrow one such as a board or a map
    ganak           an optional library, for a dense one such as random clauses
    projection      counts over some of the symbols only

The *weight* of a model is the product of its literals' weights. A *weighted count* adds up the
weights of models, and a *marginal* is that of the models where something is true. A *cardinality
constraint* bounds how many of its literals are true, as "exactly 20 pits" does.
"""
