#lang racket/base
;; The programs of the model, and the states of a tick.
(require redex/reduction-semantics)
(provide Weft)

(define-language Weft
  ;; Every component, event, effect and state is a number below 97.
  (n id ::= natural)
  (k ::= A B C)                   ; a type of component
  (ev ::= Plain Combined)         ; a type of event; the second has `combine`
  (s ::= variable-not-otherwise-mentioned) ; a system's name
  ;; What a program uses for `reduce`, `combine` and `apply`. Only `sum` ignores order.
  (op ::= sum mix)

  (program ::= (op S ...))
  (S ::= (system s (order ...) (every n) (enabled e)
                 (init stmt ...)
                 (start e stmt ...)             ; its result says whether `each` runs
                 (each (filter ...) e stmt ...) ; its result is reduced
                 (finish stmt ...)))
  (order ::= (after s) (before s) (needs s))
  (filter ::= (with k) (without k))

  ;; As a condition, a number is true unless 3 divides it.
  (e ::= n (+ e e) (* e e)
     tick state total             ; Tick, the system's state, and the reduction in `finish`
     (get k) (maybe k)            ; const T& and const T*
     (look k id)                  ; Lookup<T>
     (in ev) (delayed ev))        ; In<E> and Delayed<E>, folded into a number
  (stmt ::= (set k e) (keep e)    ; T&, and a change of the system's state
        (emit ev e) (send k target e)
        (spawn k e) (destroy target) (add target k e) (remove target k)
        (when e stmt))
  (target ::= self id)

  ;; A store has the next id, and its tables in the order in which they first held a row.
  (store ::= (id table ...))
  (table ::= ((k ...) row ...))
  (row ::= (id cell ...))
  (cell ::= (k n))
  (event ::= (ev n))
  ;; A system's state, whether `init` is due, and its switch.
  (memory ::= (s n boolean boolean))
  ;; The tick count, the store, the memories, the next tick's input and the last tick's events.
  (world ::= (n store (memory ...) (event ...) (event ...)))

  (command ::= (spawn k n) (destroy id) (add id k n) (remove id k))
  (output ::= command (emit ev n) (send k id n) (yield n n)) ; a block's number, and a result
  ;; All outputs of a tick, ordered by system, member and row.
  (tape ::= (((n n n) output) ...))
  ;; The systems that have opened in this tick, and whether each one's `each` runs.
  (turns ::= ((s boolean) ...))

  (placed ::= (n S))              ; a system, with its place in the order
  (visit ::= (placed id n n))     ; to an entity, with its block's number and its own
  (task ::= (visit ...))
  (work ::= (open placed) (call-init placed) (call-start placed)
        (sweeps (placed ...) ...) ; the passes of a stage, in fused groups
        (tasks store task ...)    ; the same under way, with the store as they found it
        (close placed) (call-finish placed)
        (commit n) command (effects k) end)
  (machine ::= (op world tape turns (work ...)))

  ;; What a member sees: the operation, the tick, the total, the store for lookups, this tick's
  ;; events and the last's. And what it changes: the system's state, its row, and its outputs.
  (view ::= (op n n store (event ...) (event ...)))
  (frame ::= (n row output ...)))
