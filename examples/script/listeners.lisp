; Each round loads the file, ties it into cycles across both heaps, uses them, and walks away.

(define calls 0)
(define round 0)

(define each-element (lambda (document visit)
  (define element (next-element document))
  (while element
    (visit element)
    (set element (next-element element)))))

(define play (lambda ()
  (define document (load-xml file))
  (define action (make-action))

  ; element -> listener -> wrapper -> element
  (each-element document (lambda (element)
    (set-note element 1)
    (listen element (lambda () (set calls (+ calls (note element)))))))

  ; action -> handler -> wrapper -> action, with the whole document hanging from it
  (set-note action document)
  (connect action (lambda () (each-element (note action) fire)))
  (activate action)))

(when-idle (lambda ()
  (play)
  (set round (+ round 1))
  (if (< round rounds)
    round
    (print calls " listeners were called in " round " rounds"))))
